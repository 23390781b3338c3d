"""A seat that the server plays itself. It hears what a client would, and thinks in another thread."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

from crayonrails.bot import BotType
from crayonrails.messages import Act, Rejected, Reply, State, Update
from crayonrails.online.autoplay import Autoplayer, Manner
from server_stub.lobby import Lobby
from server_stub.room import Room
from server_stub.scheduler import Scheduler

logger = logging.getLogger(__name__)


class HouseBot:
    def __init__(self, scheduler: Scheduler, lobby: Lobby, room: Room, bot: BotType, seed: int) -> None:
        self._think = partial(scheduler.run, room)
        self._lobby = lobby
        self._bot = bot
        self._plan = room.plan
        self._seed = seed

    def send(self, message: Reply) -> None:
        if isinstance(message, State) and (seat := message.seat) is not None:
            make_bot = partial(self._bot.create, self._seed, seat)
            on_failure = partial(logger.error, "%s forfeits game %s: %s", self._bot.name, message.game)
            board, manner = self._plan.board, Manner(True, self._plan.pause_seconds)
            self._player = Autoplayer(board, len(message.seats), seat, make_bot, self._think, on_failure, manner)
        if isinstance(message, State | Update) and (decision := self._player.observe(message)):
            decision.add_done_callback(self._act)

    def _act(self, decision: asyncio.Future[Act]) -> None:
        with suppress(Rejected, asyncio.CancelledError):  # The clock, or the server's stopping, came first.
            self._lobby.act(self, decision.result(), time.monotonic())
