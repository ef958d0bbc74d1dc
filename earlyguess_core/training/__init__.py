"""From labelled texts to a guesser."""
