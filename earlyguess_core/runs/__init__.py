"""Traces with their gold labels: what every figure is worked out from."""
