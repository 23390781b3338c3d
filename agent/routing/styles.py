"""Ways to route the same tour. Which is best is for the scorer to say."""

from typing import Annotated

from msgspec import Meta, Struct

from agent.routing.network import RentWeight


class Style(Struct, frozen=True, forbid_unknown_fields=True):
    steer: bool = False
    """Each leg bends towards the stop after it."""
    thrift: Annotated[float, Meta(ge=1, le=20)] = 1.0
    """How much money weighs against steps, compared with the usual."""
    rent: RentWeight | None = None
    """In place of the router's `Weights.rent`."""
    haste: Annotated[int, Meta(ge=0, le=200)] = 0
    """Added to the weight of each step, in tenths of a million."""
    city_bonus: bool = True
    """Whether entering a city counts for the trade that it may bring later."""


DIRECT = Style()
STEERED = Style(steer=True)
THRIFTY = Style(thrift=10)
"""Goes a long way round to save a little money."""


def last_lap(haste: int, thrift: float = 1.0) -> Style:
    """For a tour that ends the game, after which neither track nor spare cash is worth anything."""
    return Style(steer=True, thrift=thrift, haste=haste, city_bonus=False)
