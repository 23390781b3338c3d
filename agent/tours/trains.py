"""Decides which train is worth buying. The way to a fast train may lead through others."""

from functools import lru_cache

from crayonrails.board import Board
from crayonrails.rules import CROSSGRADE_PRICE, UPGRADE_PRICE, Train

_SHARE_OF_A_GAME = 0.08 / UPGRADE_PRICE
"""The share of a game that it takes to earn a million. An upgrade's price takes about 8%."""


@lru_cache(maxsize=256)
def upgrade_path(board: Board, now: Train) -> tuple[Train, ...]:
    """Returns the trains to buy, in order, up to the one that saves the most time for its price, if any does."""
    ways: dict[Train, tuple[int, tuple[Train, ...]]] = {now: (0, ())}
    pending = [now]
    for train in pending:
        price, path = ways[train]
        # A smaller train may not hold the loads of the tour in hand.
        steps = {name: CROSSGRADE_PRICE for name in train.crossgrades if board.trains[name].loads >= train.loads}
        for name, step in (steps | dict.fromkeys(train.upgrades, UPGRADE_PRICE)).items():
            if (then := board.trains[name]) not in ways or price + step < ways[then][0]:
                ways[then] = price + step, (*path, then)
                pending.append(then)

    def saving(train: Train) -> tuple[float, int]:
        return 1 - now.speed / train.speed - _SHARE_OF_A_GAME * ways[train][0], train.loads

    return ways[max(ways, key=saving)][1]


def eventual_speed(board: Board, now: Train, bought: Train) -> int:
    """The speed of `bought`, or of the faster train that it leads to."""
    path = upgrade_path(board, now)
    return path[-1].speed if path[:1] == (bought,) else bought.speed
