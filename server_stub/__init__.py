"""The game server with its page, and the weights service."""
