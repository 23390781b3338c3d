"""Clusters a board into regions by terrain and trade, and prefers to start and to build in the rich ones."""
