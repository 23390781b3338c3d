"""The learned parts: their training, and their weights as plain data."""
