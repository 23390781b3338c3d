"""What a bot or a person asks of a position: the legal actions, routes and their prices."""
