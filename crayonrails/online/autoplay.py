"""Plays a seat with a bot, from the protocol's messages. Clients and the server's own bots both use it."""

import asyncio
import hashlib
from collections.abc import Callable
from functools import partial

import msgspec

from crayonrails.actions import Action
from crayonrails.board import Board
from crayonrails.bot import Bot
from crayonrails.errors import Refusal
from crayonrails.events import Event
from crayonrails.local import Driver
from crayonrails.messages import Act, State, Update
from crayonrails.reason_buffer import ReasonBuffer
from crayonrails.view import Observer, View

_encode_lines = msgspec.json.Encoder().encode_lines


class _LazyBot(Bot):
    """Makes the bot inside the driver, so that an exception in its constructor forfeits like any other."""

    def __init__(self, make: Callable[[], Bot]) -> None:
        self._make = make

    def prepare(self, board: Board) -> None:
        self._bot = self._make()
        self._bot.prepare(board)

    def act(self, view: View) -> Action:
        return self._bot.act(view)


class _EventDigest:
    """A hash of the events so far. The events themselves could take hundreds of megabytes."""

    def __init__(self) -> None:
        self.count = 0
        self._hash = hashlib.sha256()

    def add(self, events: list[Event]) -> None:
        self.count += len(events)
        self._hash.update(_encode_lines(events))

    def is_start_of(self, events: list[Event]) -> bool:
        return hashlib.sha256(_encode_lines(events[: self.count])).digest() == self._hash.digest()


class BotSeat:
    """The bot is asked once for each step, however often a reconnection repeats that step."""

    def __init__(
        self,
        board: Board,
        players: int,
        seat: int,
        make_bot: Callable[[], Bot],
        think: Callable[[Callable[[], Act]], asyncio.Future[Act]],
        on_failure: Callable[[str], None],
        share_reasons: bool = False,
        pause_seconds: float = 0,
    ) -> None:
        """`think` runs a decision in another thread.

        `share_reasons` sends the bot's reasons for the log. `pause_seconds` delays each action, for people who watch.
        """
        self._seat = seat
        self._think = think
        self._on_failure = on_failure
        self._pause_seconds = pause_seconds
        self._reasons = ReasonBuffer()
        make = (lambda: self._reasons.attach(make_bot())) if share_reasons else make_bot
        self._driver = Driver(_LazyBot(make))
        self._observer = Observer(board, players, seat)
        self._digest = _EventDigest()
        self._step = -1
        self._decision: asyncio.Future[Act] | None = None

    def can_follow(self, state: State) -> bool:
        """False if the server has lost actions that it had announced, as it may in a power cut."""
        return state.step >= self._step and self._digest.is_start_of(state.events)

    def observe(self, message: State | Update) -> asyncio.Future[Act] | None:
        """Returns the coming action, if the seat is on turn."""
        news = message.events[self._digest.count :] if isinstance(message, State) else message.events
        self._digest.add(news)
        self._observer.observe(news)
        if message.step != self._step:
            self._step, self._decision = message.step, None
            if message.position.turn.seat == self._seat and not message.position.ending:
                refused = message.refused
                refusal = None if refused is None else Refusal(refused.rule, refused.code, refused.reason)
                view = self._observer.view(message.position.copy(), refusal)
                self._decision = self._think(partial(self._decide, message.step, view))
                if self._pause_seconds:
                    self._decision = asyncio.ensure_future(self._after_pause(self._decision))
        return self._decision

    async def _after_pause(self, decision: asyncio.Future[Act]) -> Act:
        await asyncio.sleep(self._pause_seconds)
        return await decision

    def _decide(self, step: int, view: View) -> Act:
        action = self._driver.decide(view)
        if self._driver.failure:
            self._on_failure(self._driver.failure)
        return Act(step, action, self._reasons.take())
