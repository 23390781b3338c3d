"""The client and the messages of the weights service."""
