"""What the fitted parts share: examples, the one splitter, and two small learners."""
