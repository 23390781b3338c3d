"""What the weights service makes of uploads: it starts from the shipped weights and is sent games of one bot.

    python -m benchmarks.weights_service [--bot swift] [--games 40] [--deals 200]

The paired test draws fresh deals each time, so its figures vary from run to run.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from agent.papers.neural.service.messages import ServiceLimits
from crayonrails import load_board
from crayonrails.arena import Arena, named_entrants, schedule
from crayonrails.system.console import say
from server_stub.weights.store import WeightsStore
from server_stub.weights.trainer import Retrainer
from server_stub.weights.uploads import admit


@click.command(help=__doc__)
@click.option("--bot", default="swift")
@click.option("--games", default=40)
@click.option("--deals", default=200)
def main(bot: str, games: int, deals: int) -> None:
    boards, table = [load_board(f"generated:{seed}") for seed in range(71, 75)], named_entrants([bot])
    fixtures = [game for board in boards for game in schedule(board, table, games // len(boards))]
    with Arena(0) as arena, TemporaryDirectory() as folder:
        logs = [record.log or "" for record in arena.play(fixtures, keep_logs=True)]
        store, started = WeightsStore(Path(folder)), time.process_time()
        for log in logs:
            admit(store, ServiceLimits(), "benchmark", log)
        admitted = time.process_time()
        say(f"An upload: {len(max(logs, key=len)) / 1000:.0f} kB at most, {(admitted - started) / len(logs):.2f} CPU s")
        say(str(Retrainer(store, deals).retrain()))
        say(f"Retraining and its test: {time.process_time() - admitted:.0f} CPU s")


if __name__ == "__main__":
    main()
