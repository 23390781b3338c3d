"""Seats a bot on a server and plays to the end, reconnecting whenever the connection drops."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from crayonrails.board import Board
from crayonrails.bot import Bot, BotType, report_failure
from crayonrails.errors import CrayonError
from crayonrails.messages import (
    Act,
    Error,
    GameLog,
    Games,
    GetLog,
    Join,
    ListGames,
    Listing,
    Over,
    Paused,
    Reply,
    Resumed,
    State,
    Update,
    Waiting,
)
from crayonrails.online.autoplay import BotSeat
from crayonrails.online.connection import (
    RECONNECT_SECONDS,
    Address,
    Backoff,
    GameConnection,
    Unreachable,
    connected,
    rejection,
)
from crayonrails.system.console import note, one_line
from crayonrails.system.threads import ThreadPool

_STALE_ACTION_CODES = ("out_of_turn", "stale_step")
"""An action crossed with a forfeit on the wire. The forfeit's update says how the game stands."""


class GameClient:
    """`make_bot` is given the seat. `report` is given a line for each thing that the bot's owner should know."""

    def __init__(
        self,
        address: Address,
        join: Join,
        make_bot: Callable[[int], Bot],
        report: Callable[[str], None] = note,
        reconnect_seconds: float = RECONNECT_SECONDS,
        share_reasons: bool = False,
        pause_seconds: float = 0,
    ) -> None:
        self._new_seat = partial(BotSeat, share_reasons=share_reasons, pause_seconds=pause_seconds)
        self._address = address
        # With a token of its own, the client may repeat a `join` whose answer it never saw.
        self._join = replace(join, token=join.token or secrets.token_urlsafe())
        self._made_token = join.token is None
        self._make_bot = make_bot
        self._report = report
        self._retries = Backoff(reconnect_seconds, report)
        self._player: BotSeat | None = None
        self._names: list[str] = []
        self._latest: State | Update | None = None

    async def play(self) -> Over:
        """Raises `Unreachable` at once if the first connection fails, and later only if the server stays away."""
        try:
            return await self._play_with_retries()
        except CrayonError:
            if self._player and self._made_token:
                self._report(f"to return to the seat, connect with --token={self._join.token}")
            raise

    async def _play_with_retries(self) -> Over:
        has_connected = False
        with ThreadPool(1) as workers:
            while True:
                try:
                    async with connected(self._address) as connection:
                        has_connected = True
                        return await self._play_on(connection, workers)
                except Unreachable as error:
                    if not has_connected:
                        raise
                    await self._retries.wait_after(error)

    def status_line(self) -> str | None:
        """A line of progress, once the game has begun."""
        if self._latest is None:
            return None
        position = self._latest.position
        cash = ", ".join(f"{name} {player.cash}" for name, player in zip(self._names, position.players, strict=False))
        return f"turn {position.round}, cash: {cash}"

    async def _play_on(self, connection: GameConnection, workers: ThreadPool) -> Over:
        await connection.send(self._join)
        decision: asyncio.Future[Act] | None = None
        while True:
            message = await (_answer_and_receive(connection, decision) if decision else connection.receive())
            decision = decision if decision and not decision.done() else None
            if isinstance(message, Waiting | State | Paused):
                self._retries.reset()  # Not sooner, or a server that greets and hangs up is tried for ever.
            match message:
                case Over():
                    if self._player is None:
                        self._report(f"game {message.game} had already ended")
                    return message
                case Waiting(listing):
                    missing = listing.players - len(listing.seats)
                    terms = f" ({terms})" if (terms := describe_terms(listing)) else ""
                    self._report(f"game {listing.game} on {listing.board}{terms} waits for {missing} more to join")
                case Paused(game, reason):
                    self._report(f"game {game} is paused, and goes on by itself when it can be saved: {reason:.200}")
                case Resumed(game):
                    self._report(f"game {game} goes on")
                case State():
                    decision = self._player_for(message, workers).observe(message)
                    self._latest = message
                case Update() if self._player:
                    if message.forfeit:
                        self._report(f"seat {message.actor} forfeits: {message.forfeit}")
                    decision = self._player.observe(message)
                    self._latest = message
                case Error() if message.code not in _STALE_ACTION_CODES:
                    raise rejection(message)

    def _player_for(self, state: State, workers: ThreadPool) -> BotSeat:
        if self._player and self._player.can_follow(state):
            return self._player
        seat = state.seat
        if seat is None or not 0 <= seat < len(state.seats):
            raise CrayonError("the server began the game without a seat for this player")
        self._join = replace(self._join, game=state.game, setup=None)
        self._names = [player.name for player in state.seats]
        board = Board(state.board, state.rules | state.more_rules)
        self._report(f"game {state.game} on {board.name}: {', '.join(self._names)}")
        on_failure = partial(_report_failure, self._names[seat])
        make_bot = partial(self._make_bot, seat)
        self._player = self._new_seat(board, len(state.seats), seat, make_bot, workers.run, on_failure)
        return self._player


async def _answer_and_receive(connection: GameConnection, decision: asyncio.Future[Act]) -> Reply:
    """Listens while the bot thinks, since the clock may end the game first."""
    receiving = asyncio.ensure_future(connection.receive())
    either: list[asyncio.Future[Any]] = [receiving, decision]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if decision.done():
            await connection.send(decision.result())
        return await receiving
    finally:
        if not receiving.cancel():
            receiving.exception()  # Or asyncio would print it as never retrieved.


def _report_failure(name: str, failure: str) -> None:
    separator = "\n" if "\n" in failure else " "
    note(f"{name} forfeits:{separator}{failure}")


def describe_terms(listing: Listing) -> str:
    """The game's rules that differ from the server's own, as `--rule` takes them, and whether it allows hints."""
    rules = [
        f"other {key}" if isinstance(value, list | tuple) else f"{key}={str(value).lower()}"
        for key, value in listing.rules.items()
    ]
    return ", ".join(rules + ["hints allowed"] * listing.hints)


_PROGRESS_SECONDS = 5


def warm_up(bot: BotType) -> None:
    """Compiles the bot before any clock runs."""
    with report_failure(f"warming up {bot.name}"):
        bot.cls.warm_up()


def bot_maker(bot: BotType, seed: int, name: str, explain: bool) -> Callable[[int], Bot]:
    """Returns a function that makes the bot for a seat, as the arena would."""
    return partial(bot.create, seed, explain=(lambda reasons: note(f"[{name}] {reasons}")) if explain else None)


async def play_with_progress(clients: Sequence[GameClient]) -> Over:
    """Plays seats of one game, with a line on standard error every few seconds."""
    tasks = [asyncio.create_task(client.play()) for client in clients]
    everyone = asyncio.gather(*tasks)
    try:
        while not (await asyncio.wait([everyone], timeout=_PROGRESS_SECONDS))[0]:
            if line := clients[0].status_line():
                note(one_line(line))
        return everyone.result()[0]
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(everyone, *tasks, return_exceptions=True)


async def list_games(address: Address) -> list[Listing]:
    async with connected(address) as connection:
        return (await connection.ask(ListGames(), Games)).games


async def fetch_log(address: Address, game: str) -> str:
    async with connected(address) as connection:
        return (await connection.ask(GetLog(game), GameLog)).text
