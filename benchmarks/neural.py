"""The learning curve of `neural`, and the shipped weights against classic and on top of swift.

    python -m benchmarks.neural [--training 4800] [--deals 150] [--games 100]

The curve repeats `train neural`, which takes most of the time. `--training 0` leaves it out.
"""

from functools import partial

import click

from agent.bots.stock import Plain, Swift
from agent.cli.train import DEFAULT_GAMES
from agent.papers.classic.bot import Classic
from agent.papers.neural.bot import Neural, NeuralStrategy
from agent.papers.neural.train import generations, neural_with
from agent.papers.neural.weights import untrained
from agent.parts.planning_bot import PlanningBot
from agent.training.boards import TrainingConfig
from agent.training.self_play import SelfPlayRunner
from benchmarks.duels import at_table, solo


@click.command(help=__doc__)
@click.option("--training", default=DEFAULT_GAMES["neural"])
@click.option("--deals", default=150)
@click.option("--games", default=100)
def main(training: int, deals: int, games: int) -> None:
    trained = generations(TrainingConfig(None, training, 0), SelfPlayRunner())
    stages = [(0, untrained(0)), *trained] if training else []
    curve = {f"after {played} games": partial(neural_with, weights) for played, weights in stages[::3]}
    solo({"neural": Neural, **curve, "classic": Classic, "plain": Plain}, deals)
    at_table({"neural": Neural, "classic": Classic}, games, 2)
    solo({"swift": Swift, "swift with neural": partial(PlanningBot, *Swift.parts, NeuralStrategy())}, deals)


if __name__ == "__main__":
    main()
