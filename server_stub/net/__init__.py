"""The socket handling that the game server and the weights service share."""
