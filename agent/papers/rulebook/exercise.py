"""What is kept of one seat's game for learning."""

from typing import NamedTuple

from agent.papers.rulebook.levels import Level, Offer

NOT_ON_OFFER = -1


class Choice(NamedTuple):
    level: Level
    time: float
    """In the player's turns since the game began."""
    offer: Offer
    taken: int
    """`NOT_ON_OFFER` where the player of a log did something that the level did not offer."""


class Exercise(NamedTuple):
    key: str
    """The same for the same seat of the same game, which is therefore kept once."""
    from_log: bool
    turns: int | None
    """When the seat met the goal. None if the game ended first."""
    choices: list[Choice]
    """In order. Those of the lower levels belong to the mission before them."""
