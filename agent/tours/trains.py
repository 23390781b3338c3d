"""Which train is worth buying, where the way to a fast one may lead through others."""

from functools import lru_cache

from crayonrails.board import Board
from crayonrails.rules import CROSSGRADE_PRICE, UPGRADE_PRICE, Train

_SHARE_OF_A_GAME = 0.08 / UPGRADE_PRICE
"""What each million costs in time: an upgrade's price takes about 8% of a game to earn."""


@lru_cache(maxsize=256)
def upgrade_path(board: Board, now: Train) -> tuple[Train, ...]:
    """The trains to buy, in order, up to the one that saves the most running time for its price. It may be empty."""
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
    """The speed of `bought`, or of the faster train for whose sake it is worth buying."""
    path = upgrade_path(board, now)
    return path[-1].speed if path[:1] == (bought,) else bought.speed
