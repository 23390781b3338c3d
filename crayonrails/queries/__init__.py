"""The legal actions and the routes that a `View` gives."""
