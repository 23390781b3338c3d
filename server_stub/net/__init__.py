"""What the game server and the weights service share between the socket and a request."""
