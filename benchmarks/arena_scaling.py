"""How much sooner the arena ends on every core than in one process, start-up included. Run it on a quiet machine."""

import json
import subprocess
import sys
import time
from pathlib import Path

import click

from crayonrails.pool.cores import core_count

COMMAND = [sys.executable, str(Path(__file__).resolve().parents[1] / "run_agent.py"), "arena", "--json"]


def timed(*arguments: str) -> tuple[float, list[tuple[str | None, int]]]:
    """The wall-clock seconds of one run, and each game's winner and turns."""
    started = time.perf_counter()
    done = subprocess.run([*COMMAND, *arguments], stdout=subprocess.PIPE, check=True)
    seconds = time.perf_counter() - started
    return seconds, [(game["winner"], game["turns"]) for game in json.loads(done.stdout)["results"]]


@click.command(help=__doc__)
@click.option("--bots", default="swift,swift", show_default=True)
@click.option("--games", default=400, show_default=True)
def main(bots: str, games: int) -> None:
    timed("--bots", bots, "--games", "1")  # Fills the compiler's cache.
    job = ("--bots", bots, "--games", str(games))
    alone, expected = timed(*job, "--workers", "0")
    together, results = timed(*job)
    if results != expected:
        raise click.ClickException("the two runs gave different results")
    click.echo(f"{games} games of {bots}: {alone:.1f} s in one process, {together:.1f} s on {core_count()} cores")
    click.echo(f"speed-up {alone / together:.2f}×, with the same results")


if __name__ == "__main__":
    main()
