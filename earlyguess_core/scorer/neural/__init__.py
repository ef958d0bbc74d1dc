"""The scorers that need torch."""
