"""The guesser ties the four steps together, for batches and for streams."""
