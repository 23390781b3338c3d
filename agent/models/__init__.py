"""The shipped weights, and their loader."""
