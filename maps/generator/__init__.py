"""Generates boards from a seed. Start at `board.generate_board`."""
