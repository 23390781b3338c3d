"""Loads a validated board or deck from a name or a file."""
