"""Step 4: when to stop. A trace goes in, and the word to stop at comes out."""
