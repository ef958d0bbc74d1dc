"""Step 3: scores become probabilities, or "none of these"."""
