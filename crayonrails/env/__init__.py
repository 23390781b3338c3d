"""The game as a PettingZoo environment, for the extra `env`."""

from crayonrails.system.extras import needs_extra

with needs_extra("env"):
    from crayonrails.env.environment import CrayonRailsEnv
    from crayonrails.env.features import Features
    from crayonrails.env.menu import Menu, Option

__all__ = ["CrayonRailsEnv", "Features", "Menu", "Option"]
