"""The corpora, and the recipes and studies behind everything that is shipped."""
