"""Plays a log through the referee again. The log itself says which cards were drawn, so no seed is needed."""

import random
import time
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

import msgspec

from crayonrails.board import Board
from crayonrails.boardfile import DeckCard
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Drew, Event, EventDrawn, EventSetAside
from crayonrails.log import Entry, Header, Log
from crayonrails.match import Match, Result
from crayonrails.referee.deck import Deck
from crayonrails.referee.game import Game, cards_in_play
from crayonrails.system.files import located

MAX_CPU_SECONDS = 60.0
"""A real game takes well under a second, but a log can be crafted so that every line is slow to check."""
CPU_SECONDS_PER_ACTION = 0.001
"""An allowance on top of that, so that the longest game can be replayed."""


def logged_rules(header: Header) -> dict[str, Any]:
    """The rules of a logged game. A header that lacks `right_of_access` was played under `section`."""
    return {"right_of_access": "section"} | header.rules


class _CpuLimit:
    """Counts the referee's CPU time, but not the caller's between two steps."""

    def __init__(self, actions: int) -> None:
        self._left = self._limit = MAX_CPU_SECONDS + CPU_SECONDS_PER_ACTION * actions
        self._deadline = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        self._deadline = time.thread_time() + self._left
        yield
        self.check()
        self._left = self._deadline - time.thread_time()

    def check(self) -> None:
        if time.thread_time() >= self._deadline:
            raise BadInput(f"the replay has passed the limit of {self._limit:.0f} CPU seconds")


class _RecordedDeck(Deck):
    """Deals the cards that the log names, after checking that each is still in the pile, which is kept sorted."""

    def __init__(self, cards: Iterable[DeckCard], cpu_limit: _CpuLimit) -> None:
        super().__init__((), random.Random(0))
        self._expected: deque[DeckCard | None] = deque()
        self._cpu_limit = cpu_limit
        self.shuffle_in(cards)

    def shuffle_in(self, cards: Iterable[DeckCard] = ()) -> None:
        self.pile = sorted([*self.pile, *cards], key=msgspec.json.encode)

    def expect(self, events: Iterable[Event]) -> None:
        self._expected = deque(e.card for e in events if isinstance(e, Drew | EventDrawn | EventSetAside))

    def draw(self) -> DeckCard:
        self._cpu_limit.check()  # One action may draw thousands of events.
        card = self._expected.popleft() if self._expected else None
        if card is None:
            raise BadInput("the referee draws a card here, and the log shows none")
        index = bisect_left(self.pile, msgspec.json.encode(card), key=msgspec.json.encode)
        if card not in self.pile[index : index + 1]:
            raise BadInput(f"the card drawn, {_json(card)}, is not in the deck")
        return self.pile.pop(index)


class Replay:
    """Raises `BadInput`, with the line number, wherever the log and the referee disagree."""

    def __init__(self, log: Log, board: Board | None = None) -> None:
        """Pass the header's `board` if it is already loaded."""
        self.log = log
        header = log.header
        self._cpu_limit = _CpuLimit(len(log.entries))
        with located(f"line {log.header_line}"), self._cpu_limit.running():
            board = board or Board(header.board, logged_rules(header))
            stacked = None if header.cards is None else board.checked_deck(header.cards)
            self._deck = _RecordedDeck(cards_in_play(board, stacked), self._cpu_limit)
            self._deck.expect(header.deal)
            self.match = Match(Game(board, len(header.seats), self._deck), header.seats)
            _compare(header.deal, self.match.game.deal)

    def steps(self) -> Iterator[Entry]:
        """Yields each entry after applying it to `match`."""
        for number, entry in self.log.entries:
            self.apply(number, entry)
            yield entry

    def apply(self, line: int, entry: Entry) -> None:
        with located(f"line {line}"), self._cpu_limit.running():
            self._deck.expect(entry.events)
            replay_entry(self.match, entry)

    def finish(self) -> Result:
        for number, entry in self.log.entries:
            self.apply(number, entry)
        return self.match.result()

    def check_header(self) -> None:
        if not self.log.intact:
            raise BadInput(f"line {self.log.header_line}: the header was changed after the game was dealt")


def replay_entry(match: Match, entry: Entry) -> None:
    """Submits a logged action, and raises `BadInput` unless the referee answers as the log says."""
    try:
        events = match.submit(entry.seat, entry.action, entry.reasons, entry.hints)
    except Refusal as refusal:
        logged = entry.refused and (entry.refused.rule, entry.refused.code)
        if entry.events or logged != (refusal.rule, refusal.code):
            raise BadInput(f"the referee refuses this action ({refusal})") from None
        return
    if entry.refused is not None:
        raise BadInput("the log shows this action as refused, and the referee allows it")
    _compare(entry.events, events)


def _compare(logged: list[Event], refereed: list[Event]) -> None:
    for in_log, from_referee in zip_longest(logged, refereed):
        if in_log != from_referee:
            raise BadInput(f"the log has {_json(in_log)} where the referee gives {_json(from_referee)}")


def _json(value: object) -> str:
    return "nothing" if value is None else f"{msgspec.json.encode(value).decode():.300}"
