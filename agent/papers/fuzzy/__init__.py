"""Short-term decisions by fuzzy rules that a user can edit."""
