"""The game, and the kit for bot authors. Each name is imported on first use, so that the command starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crayonrails.actions import (
        Action,
        Backtrack,
        Build,
        BuildFerry,
        Cross,
        Deliver,
        Discard,
        Drop,
        EndTurn,
        LoseLoad,
        Move,
        PickUp,
        Place,
        Resign,
        Upgrade,
    )
    from crayonrails.board import Board
    from crayonrails.boardfile import City, Demand
    from crayonrails.bot import Bot
    from crayonrails.errors import BadInput, CrayonError, Refusal
    from crayonrails.hexgrid import Milepost
    from crayonrails.loader.load import load_board
    from crayonrails.queries.route import Route
    from crayonrails.view import View

__all__ = [
    "Action",
    "Backtrack",
    "BadInput",
    "Board",
    "Bot",
    "Build",
    "BuildFerry",
    "City",
    "CrayonError",
    "Cross",
    "Deliver",
    "Demand",
    "Discard",
    "Drop",
    "EndTurn",
    "LoseLoad",
    "Milepost",
    "Move",
    "PickUp",
    "Place",
    "Refusal",
    "Resign",
    "Route",
    "Upgrade",
    "View",
    "load_board",
]

_MODULES = ("errors", "hexgrid", "actions", "boardfile", "board", "queries.route", "view", "bot", "loader.load")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for submodule in _MODULES:
            if hasattr(module := import_module(f"{__name__}.{submodule}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
