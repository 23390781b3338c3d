"""The three levels of decision, and the words of their rules: the actions, and the facts about an option."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ANY = "any"
"""The action of a rule that applies to every option."""

Matrix = NDArray[np.float32]


class OptionTable(NamedTuple):
    """The options of one decision, or of many side by side."""

    actions: NDArray[np.int8]
    """Each option's index in `Level.actions`."""
    facts: Matrix
    """A row for each fact, and a column for each option."""

    def select(self, options: ArrayLike) -> "OptionTable":
        chosen = np.asarray(options)
        return OptionTable(self.actions[chosen], np.ascontiguousarray(self.facts[:, chosen]))

    @staticmethod
    def concatenate(offers: Sequence["OptionTable"]) -> "OptionTable":
        return OptionTable(
            np.concatenate([each.actions for each in offers]), np.hstack([each.facts for each in offers])
        )


@dataclass(frozen=True, eq=False)
class Level:
    """Each mapping goes from a word to its meaning. A flag is a fact that is 1 or 0."""

    name: str
    actions: Mapping[str, str]
    numbers: Mapping[str, str]
    flags: Mapping[str, str]

    @property
    def facts(self) -> list[str]:
        return [*self.numbers, *self.flags]

    def __reduce__(self) -> str:
        """Pickles a level as the name of its constant, so that `is` still holds in another process."""
        return self.name.upper()

    def offer(self, actions: Sequence[str], **facts: ArrayLike) -> OptionTable:
        """Builds a table of options. Each fact is one value for all options or one for each, and 0 by default."""
        names, known = self.facts, list(self.actions)
        table = np.zeros((len(names), len(actions)), np.float32)
        for name, values in facts.items():
            table[names.index(name)] = values
        return OptionTable(np.array([known.index(action) for action in actions], np.int8), table.round(2))


_PLAYER = {
    "cash": "cash in hand",
    "to_earn": "the cash that wins, less cash in hand",
    "speed": "the train's speed",
    "room": "the loads that the train can carry",
}

MISSION = Level(
    "mission",
    {"deliver": "serve one card", "combine": "serve two or three cards in one tour", "discard": "take a new hand"},
    _PLAYER
    | {
        "joining": "the estimated price of joining the majors that the goal asks for",
        "remoteness": "the mean price of track from the network to a city",
        "pay": "what the board's cards pay for a step, on average",
        "opening": "the opening turns that are left after this one",
        "discards": "hands discarded since the last delivery",
        "rivals": "the number of other players",
        "turns": "turns until the first delivery, or until the new hand",
        "payout": "the payout of the first delivery",
        "cost": "track and rent up to the first delivery",
        "joins": "the fall in `joining` by the first delivery",
        "covers": "the fall in `remoteness` by the first delivery",
        "left": "cash after the first delivery",
        "surplus": "cash after the first delivery, beyond what winning takes",
        "outlying": "how far the first delivery's city is from the board's demands, where 1 is usual",
        "carried": "loads for the tour's other cards that are aboard at the first delivery",
        "later_turns": "turns from the first delivery to the last",
        "later_payout": "the payouts of the deliveries after the first",
        "later_cost": "track and rent after the first delivery",
        "later_joins": "the fall in `joining` after the first delivery",
        "rate": "the whole mission's payouts less its cost, per turn",
        "other_rate": "the best `rate` of serving one of the other two cards instead",
    },
    {
        "placed": "the train is on the board",
        "moved": "the turn has begun, so a discard must wait for the next",
        "interrupted": "the last mission was cut short",
        "wins": "the mission earns enough to win",
    },
)

ROUTE = Level(
    "route",
    {
        "direct": "the best path to each stop in turn",
        "steered": "each leg bends towards the stop after it",
        "thrifty": "steered, and money weighs double against steps",
        "cheapest": "a long way round to save a little money",
    },
    _PLAYER
    | {
        "extra_turns": "turns to the first delivery, beyond those of the first route offered",
        "extra_cost": "track and rent up to the first delivery, beyond the first route's",
        "extra_later_turns": "turns from the first delivery to the last, beyond the first route's",
        "extra_later_cost": "track and rent after the first delivery, beyond the first route's",
        "extra_joins": "how much more its track lowers the price of joining the majors",
        "extra_covers": "how much more its track lowers the mean price of reaching a city",
    },
    {},
)

TRAIN = Level(
    "train",
    {
        "build": "lay all the mission's track that the turn allows",
        "save": "lay only what keeps the train from waiting",
        "upgrade": "buy a better train",
    },
    _PLAYER
    | {
        "stood": "turns in a row that the train has ended waiting or held",
        "spend": "what the option spends now",
        "delay": "turns by which the option delays the next delivery",
        "adds_speed": "what the upgrade adds to `speed`",
        "adds_room": "what the upgrade adds to `room`",
    },
    {
        "unplaced": "the train is not on the board yet",
        "fetching": "the train is on its way to a pick-up",
        "hauling": "the train is on its way to a delivery",
        "waiting": "the train stands at the end of its track",
        "held": "a ferry, an event or the rent has stopped the train",
    },
)

LEVELS = {level.name: level for level in (MISSION, ROUTE, TRAIN)}
