"""Self-play, and the fitting and tuning of models. Playing never imports this package."""
