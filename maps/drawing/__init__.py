"""Draws boards as SVG. Start at `picture.draw_board`."""
