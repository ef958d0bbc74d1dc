"""The names and places that each guesser ignores, since a guess cannot use letter case."""
