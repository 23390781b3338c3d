"""Loads a real `serve` process with many games at once, on loopback.

    python -m benchmarks.load [--at-once 200] [--games 2000]

Every game has two connections, which play one recorded script with a random pause before each action. It reports
the time from an action to its acknowledgement and the server's memory, then compares every log with the script.
The exit status is 1 if a target is missed.
"""

import asyncio
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import click
import msgspec
import psutil

from crayonrails.actions import Action, Build, EndTurn, Move, Place
from crayonrails.loader.load import load_board
from crayonrails.log import Entry, Seat
from crayonrails.match import Match
from crayonrails.messages import Act, Join, Over, Seated, Setup, State, Update
from crayonrails.online.connection import Address, GameConnection, connected
from crayonrails.system.console import progress, say
from crayonrails.view import View

P99_TARGET_MS = 50
GROWTH_TARGET = 0.05
"""Memory is flat if it grows by less than this from the first quarter's end to the last game."""

Script = list[tuple[int, Action]]


def record_script(setup: Setup) -> Script:
    """A game that is legal whatever the shuffle: it builds and runs, and never uses a card."""
    board = load_board(str(setup.board), setup.rules)
    match = Match.begin(board, [Seat("a", "script"), Seat("b", "script")], seed=0)
    game, rng = match.game, random.Random(0)
    script: Script = []
    while not game.position.ending:
        seat = game.position.turn.seat
        for kind in (Place, Move, Build, Build, EndTurn):
            legal = View(board, game.position_for(seat), game.track, seat).legal_actions()
            if options := [action for action in legal if isinstance(action, kind)]:
                script.append((seat, rng.choice(options)))
                match.submit(*script[-1])
    return script


@contextmanager
def server_process(logs: Path, games: int) -> Iterator[tuple[Address, int]]:
    command = [sys.executable, "-m", "run_agent", "serve", "--port", "0", "--key", "load"]
    command += ["--logs", str(logs), "--max-games", str(games)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as process:
        try:
            assert process.stdout
            url = re.search(r"ws://\S+", process.stdout.readline())
            if url is None:
                raise click.ClickException("the server did not start")
            yield Address(url[0], "load"), process.pid
        finally:
            process.terminate()


class Load:
    def __init__(self, address: Address, setup: Setup, script: Script, pause: float) -> None:
        self.address, self.setup, self.script, self.pause = address, setup, script, pause
        self.latencies: list[float] = []
        self.running = self.max_running = 0
        self._seating = asyncio.Lock()

    async def play_one(self) -> None:
        async with AsyncExitStack() as stack:
            seats = [await stack.enter_async_context(connected(self.address)) for _ in range(2)]
            async with self._seating:  # Or another game's first player would take the second seat.
                game = (await seats[0].ask(Join("a", "script", setup=self.setup), Seated)).game
                await seats[1].ask(Join("b", "script", game=game), Seated)
            while not isinstance(await seats[1].receive(), State):  # It comes once the game's files are on the disk.
                pass
            self.running += 1
            self.max_running = max(self.max_running, self.running)
            await asyncio.gather(*(self._play_seat(seat, connection) for seat, connection in enumerate(seats)))
            self.running -= 1

    async def _play_seat(self, seat: int, connection: GameConnection) -> None:
        for step, (actor, action) in enumerate(self.script):
            if actor == seat:
                await asyncio.sleep(random.uniform(0, 2 * self.pause))
                sent = time.perf_counter()
                update = await connection.ask(Act(step, action), Update)
                self.latencies.append(time.perf_counter() - sent)
            else:
                while not isinstance(message := await connection.receive(), Update):
                    pass
                update = message
            if update.step != step + 1 or update.refused:
                raise click.ClickException(f"step {step + 1} was answered with step {update.step}, {update.refused}")
        if not isinstance(await connection.receive(), Over):
            raise click.ClickException("a game did not end with its script")


async def run(load: Load, games: int, at_once: int, pid: int) -> list[float]:
    """Returns the server's memory after each quarter of the games, the last taken while it is still busy."""
    unplayed = iter(range(games))
    marks = {max(games - at_once, 4) * quarter // 4 for quarter in (1, 2, 3, 4)}
    memory: list[float] = []
    finished = 0

    async def keep_a_table_busy() -> None:
        nonlocal finished
        for _ in unplayed:
            await load.play_one()
            advance()
            finished += 1
            if finished in marks:
                memory.append(psutil.Process(pid).memory_info().rss / 2**20)

    with progress("games", games) as advance:
        await asyncio.gather(*(keep_a_table_busy() for _ in range(at_once)))
    return memory


def logs_that_match(logs: Path, script: Script) -> int:
    decode = msgspec.json.Decoder(Entry).decode
    return sum(
        [(entry.seat, entry.action) for entry in map(decode, path.read_bytes().splitlines()[1:])] == script
        for path in logs.glob("*.jsonl")
    )


@click.command(help=__doc__)
@click.option("--games", type=click.IntRange(4), default=2000, show_default=True)
@click.option("--at-once", type=click.IntRange(1, 300), default=200, show_default=True)
@click.option("--turns", type=click.IntRange(1), default=8, show_default=True, help="The length of a game.")
@click.option("--pause", default=0.1, show_default=True, help="Mean seconds before each action.")
def main(games: int, at_once: int, turns: int, pause: float) -> None:
    setup = Setup("north-america", {"turn_limit": turns, "events": False})
    script = record_script(setup)
    with tempfile.TemporaryDirectory() as folder:
        with server_process(Path(folder), at_once) as (address, pid):
            load = Load(address, setup, script, pause)
            started = time.perf_counter()
            memory = asyncio.run(run(load, games, at_once, pid))
            seconds = time.perf_counter() - started
        matching = logs_that_match(Path(folder), script)

    p50, p99 = (1000 * latency for latency in statistics.quantiles(load.latencies, n=100)[49::49])
    growth = memory[-1] / memory[0] - 1
    say(f"games           {games}, {load.max_running} at once, {len(script)} actions each")
    say(f"actions         {len(load.latencies):,} in {seconds:.0f} s, {len(load.latencies) / seconds:,.0f} a second")
    say(f"acknowledgement p50 {p50:.1f} ms, p99 {p99:.1f} ms, max {1000 * max(load.latencies):.0f} ms")
    say(f"server memory   {', '.join(f'{megabytes:.1f}' for megabytes in memory)} MB by quarters ({growth:+.1%})")
    say(f"complete logs   {matching} of {games}")
    sys.exit(p99 >= P99_TARGET_MS or growth >= GROWTH_TARGET or matching != games)


if __name__ == "__main__":
    main()
