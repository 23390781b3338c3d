"""The draw pile and the discards (R5). Only the referee holds one."""

import random
from collections.abc import Iterable

from crayonrails.boardfile import DeckCard


def random_stream(seed: int, *purpose: object) -> random.Random:
    """An independent generator for each purpose. The seed is hashed, so that no stream reveals it."""
    return random.Random(repr((seed, *purpose)))


class Deck:
    def __init__(self, cards: Iterable[DeckCard], rng: random.Random) -> None:
        """`cards` are in drawing order."""
        self.pile = list(cards)[::-1]
        self.discards: list[DeckCard] = []
        self._rng = rng

    def draw(self) -> DeckCard:
        return self.pile.pop()

    def shuffle_in(self, cards: Iterable[DeckCard] = ()) -> None:
        self.pile.extend(cards)
        self._rng.shuffle(self.pile)

    def reshuffle(self) -> None:
        self.shuffle_in(self.discards)
        self.discards = []
