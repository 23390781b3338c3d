"""The game as a PettingZoo environment, for the extra `env`."""

from crayonrails.system.extras import needs_extra

with needs_extra("env"):
    from crayonrails.env.encoding import Features, Menu, MenuOption
    from crayonrails.env.environment import CrayonRailsEnv

__all__ = ["CrayonRailsEnv", "Features", "Menu", "MenuOption"]
