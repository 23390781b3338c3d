"""Decides where to lay track: a player's network, the modified A*, its heuristics and their selector."""
