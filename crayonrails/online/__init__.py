"""The client's side of the game server's protocol."""
