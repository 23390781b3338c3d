"""Long-term decisions by small networks, one set for each phase of the game."""
