"""Replays a log as a trajectory: each action, with what its player saw before it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from crayonrails.log import Entry
from crayonrails.position import Position
from crayonrails.replay import Replay
from crayonrails.view import Observer, View


class Transition(NamedTuple):
    number: int
    """The index of `entry` in the log's entries."""
    entry: Entry
    before: Position
    view_before: Callable[[], View]
    """Makes the actor's view before the action, with the news since that seat's last view, which it outdates."""


def transitions(replay: Replay) -> Iterator[Transition]:
    """Yields each action that was not refused, after the referee has applied it."""
    game, players = replay.match.game, len(replay.log.header.seats)
    observers = [Observer(game.board, players, seat) for seat in range(players)]
    news = game.deal
    for number, (line, entry) in enumerate(replay.log.entries):
        for seat, observer in enumerate(observers):
            observer.observe(game.events_for(seat, news))
        before = game.position_for(entry.seat)
        replay.apply(line, entry)
        if not entry.refused:
            yield Transition(number, entry, before, partial(observers[entry.seat].view, before))
        news = entry.events
