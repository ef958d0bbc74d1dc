"""Saved guessers and runs, and writing files safely."""
