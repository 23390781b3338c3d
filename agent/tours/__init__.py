"""Decides which demands to serve, and in which order: plans, their evaluation, scorers and choosers."""
