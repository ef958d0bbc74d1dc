"""What each guesser learns from: each mix returns texts, labels and more keywords of ``train``."""
