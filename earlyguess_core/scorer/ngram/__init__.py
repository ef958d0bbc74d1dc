"""The default scorer: additive n-grams."""
