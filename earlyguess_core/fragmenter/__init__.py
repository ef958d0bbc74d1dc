"""Step 1: text becomes cleaned words, and words become n-gram keys."""
