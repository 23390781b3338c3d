"""Divides a board into regions by terrain and trade, and values track and the start by region."""
