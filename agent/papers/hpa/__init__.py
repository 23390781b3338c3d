"""Hierarchical pathfinding (HPA*) as a router."""
