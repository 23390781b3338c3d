"""Generates demand cards for any board."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from random import Random
from statistics import fmean

from msgspec.structs import replace

from crayonrails.board import Board
from crayonrails.boardfile import MAX_CARDS, BoardFile, Card, City, Demand
from crayonrails.errors import BadInput
from crayonrails.rules import HAND_SIZE
from maps.hauls import Hauls, measure_hauls

_DEMANDS_PER_CARD = 3
_DEMANDS_PER_CITY = {"major": 12, "medium": 9, "small": 5}
_MIN_STEPS = 4
_OPENING_SHARE = 0.1
_OWN_PRODUCT_FAULT = 100
_MIN_PAYOUT, _MEAN_PAYOUT = 5, 24.6
_MAX_STEERING = 0.2  # Towards the mean payout, so that a very small or very large board keeps its own scale.
_PAYOUT_SCATTER = 0.5  # The standard deviation of a payout, over the square root of its usual value.
_RANK_SCATTER = 0.2  # The relative noise on payouts when demands are ranked as near, middling and far.
_PASSES = 40


def generate_cards(board: Board, seed: int, count: int | None = None, hauls: Hauls | None = None) -> tuple[Card, ...]:
    """Returns `count` shuffled cards, by default as many as the board has. The same seed gives the same cards.

    To make many decks for one board, pass its `measure_hauls` as `hauls`.
    """
    count = len(board.file.cards) if count is None else count
    if not HAND_SIZE <= count <= MAX_CARDS:
        raise BadInput(f"a deck has {HAND_SIZE} to {MAX_CARDS:,} cards, not {count:,}")
    if not any(board.sources.values()):
        raise BadInput("cities: none produces a good, so no card can ask for one")
    hauls = hauls or measure_hauls(board)
    rng = Random(f"deck {seed}")
    pairs = _pair_goods_with_cities(board, hauls, _DEMANDS_PER_CARD * count, rng)
    return _group_into_cards([Demand(*pair, _payout(hauls[pair].usual_payout, rng)) for pair in pairs], rng)


def usual_chips(cities: Iterable[City]) -> dict[str, int]:
    return dict.fromkeys(sorted(good for city in cities for good in city.goods), 3)


def with_cards(file: BoardFile, seed: int, count: int) -> BoardFile:
    return replace(file, cards=generate_cards(Board(file, needs_cards=False), seed, count))


def _payout(usual: float, rng: Random) -> int:
    return max(round(rng.gauss(usual, _PAYOUT_SCATTER * math.sqrt(usual))), _MIN_PAYOUT)


def _group_into_cards(demands: Sequence[Demand], rng: Random) -> tuple[Card, ...]:
    """Gives each card a near, a middling and a far demand, and where it can, three goods and three cities."""
    count = len(demands) // _DEMANDS_PER_CARD
    ranked = sorted(demands, key=lambda demand: demand.payout * rng.gauss(1, _RANK_SCATTER))
    tiers = [rng.sample(ranked[start : start + count], count) for start in range(0, len(ranked), count)]
    cards = [list(card) for card in zip(*tiers, strict=True)]
    for _ in range(_PASSES):
        for card in filter(_repeats, cards):
            other, tier = rng.choice(cards), rng.randrange(_DEMANDS_PER_CARD)
            before = _repeats(card) + _repeats(other)
            card[tier], other[tier] = other[tier], card[tier]
            if _repeats(card) + _repeats(other) > before:
                card[tier], other[tier] = other[tier], card[tier]
    in_order = (sorted(card, key=lambda demand: demand.payout) for card in cards)
    return tuple((low, middle, high) for low, middle, high in in_order)


def _repeats(card: Sequence[Demand]) -> int:
    return 2 * len(card) - len({demand.good for demand in card}) - len({demand.city for demand in card})


def _pair_goods_with_cities(board: Board, hauls: Hauls, count: int, rng: Random) -> list[tuple[str, str]]:
    goods = _apportion({good: 1 for good, sources in board.sources.items() if sources}, count, rng)
    cities = _apportion({city.name: _DEMANDS_PER_CITY[city.size] for city in board.file.cities}, count, rng)
    pairing = _Pairing(board, hauls, list(zip(goods, cities, strict=True)))
    for attempt in range(_PASSES * count):
        if not any(pairing.penalty()):
            break
        pairing.try_swap(attempt % count, rng.randrange(count))
    return pairing.pairs


def _apportion(weights: Mapping[str, int], count: int, rng: Random) -> list[str]:
    """Returns `count` shuffled names, in which each name's count is within one of its share."""
    names = rng.sample(list(weights), len(weights))
    total = sum(weights.values())
    bounds = [running * count // total for running in accumulate((weights[name] for name in names), initial=0)]
    shares = [name for name, (low, high) in zip(names, pairwise(bounds), strict=True) for _ in range(high - low)]
    rng.shuffle(shares)
    return shares


class _Pairing:
    """Pairs of good and city, improved by hill climbing. Swapping two pairs' goods keeps the quotas."""

    def __init__(self, board: Board, hauls: Hauls, pairs: list[tuple[str, str]]) -> None:
        self.pairs = pairs
        self._board = board
        self._hauls = hauls
        self._copies: Counter[tuple[str, str]] = Counter()
        self._faults = self._openings = 0
        self._payouts = 0.0
        for pair in pairs:
            self._tally(pair, 1)
        natural = fmean(haul.usual_payout for haul in hauls.values())
        self._target = min(max(_MEAN_PAYOUT, natural * (1 - _MAX_STEERING)), natural * (1 + _MAX_STEERING))

    def penalty(self) -> tuple[int, int, float]:
        """Bad pairs, missing opening demands and the error in the mean payout, compared in that order."""
        missing_openings = max(round(_OPENING_SHARE * len(self.pairs)) - self._openings, 0)
        return self._faults, missing_openings, round(abs(self._payouts - self._target * len(self.pairs)) / 5)

    def try_swap(self, first: int, second: int) -> None:
        before = self.penalty()
        self._swap(first, second)
        if self.penalty() >= before:
            self._swap(first, second)

    def _swap(self, first: int, second: int) -> None:
        for slot, good in ((first, self.pairs[second][0]), (second, self.pairs[first][0])):
            self._tally(self.pairs[slot], -1)
            self.pairs[slot] = good, self.pairs[slot][1]
            self._tally(self.pairs[slot], 1)

    def _tally(self, pair: tuple[str, str], change: int) -> None:
        other_copies = self._copies[pair] - (change < 0)
        self._copies[pair] += change
        haul = self._hauls[pair]
        fault = _OWN_PRODUCT_FAULT if haul.steps == 0 else haul.steps < _MIN_STEPS
        self._faults += change * (fault + other_copies)
        self._openings += change * haul.can_open(self._board)
        self._payouts += change * haul.usual_payout
