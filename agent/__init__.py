"""The bots: an HTN planner over a tour chooser and a modified A*, with their training."""
