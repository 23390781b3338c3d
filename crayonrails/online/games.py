"""Helpers for the commands that play on a server or query one."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from crayonrails.bot import Bot, BotType, showing_failure
from crayonrails.messages import GameLog, Games, GetLog, ListGames, Listing, Over
from crayonrails.online.client import GameClient
from crayonrails.online.connection import Address, connected
from crayonrails.system.console import note, one_line

_PROGRESS_SECONDS = 5


def warm_up(bot: BotType) -> None:
    """Compiles the bot before any clock runs."""
    with showing_failure(f"warming up {bot.name}"):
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
