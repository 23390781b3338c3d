"""Whole games over WebSockets: on a server started for the purpose, or on someone else's."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial

from crayonrails.bot import Bot, BotType, showing_failure
from crayonrails.match import Match, Result
from crayonrails.messages import GameLog, Games, GetLog, Join, ListGames, Listing, Over
from crayonrails.online.autoplay import Manner
from crayonrails.online.client import Client
from crayonrails.online.connection import Address, connected
from crayonrails.plugins import SERVICES
from crayonrails.system.console import note, one_line

LocalServer = Callable[[Match, bool], AbstractAsyncContextManager[tuple[Address, list[Join]]]]
"""The service `server`: it hosts one match on loopback, and gives the `join` that takes each seat.

If the match is watched, the server shows it in a browser first, and in the end waits for that page to be closed.
"""

_PROGRESS_SECONDS = 5
_WATCHED_PAUSE_SECONDS = 0.35


def warm_up(bot: BotType) -> None:
    """Compiles while no clock runs."""
    with showing_failure(f"warming up {bot.name}"):
        bot.cls.warm_up()


def bot_maker(bot: BotType, seed: int, name: str, explain: bool) -> Callable[[int], Bot]:
    """Makes the bot for a seat, as the arena would."""
    return partial(bot.create, seed, explain=(lambda reasons: note(f"[{name}] {reasons}")) if explain else None)


async def play_match(
    match: Match, makers: Sequence[Callable[[int], Bot]], on_result: Callable[[Result], None], watched: bool = False
) -> None:
    """Plays a match that has just been dealt, with one connection for each seat."""
    local_server: LocalServer = SERVICES.load("server")
    manner = Manner(watched or match.log is not None, _WATCHED_PAUSE_SECONDS if watched else 0)
    async with local_server(match, watched) as (address, joins):
        clients = [
            Client(address, join, make, tell=lambda _: None, manner=manner)
            for join, make in zip(joins, makers, strict=True)
        ]
        on_result((await play_with_progress(clients)).result)


async def play_with_progress(clients: Sequence[Client]) -> Over:
    """Plays seats of one game, with a line on standard error every few seconds."""
    tasks = [asyncio.create_task(client.play()) for client in clients]
    everyone = asyncio.gather(*tasks)
    try:
        while not (await asyncio.wait([everyone], timeout=_PROGRESS_SECONDS))[0]:
            if standing := clients[0].standing():
                note(one_line(standing))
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
