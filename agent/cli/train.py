"""The `train` command."""

from functools import partial
from pathlib import Path

import click

from crayonrails.cli.options import (
    PATH,
    check_workers_or_scheduler,
    chosen_board,
    force_option,
    json_option,
    rule_option,
    training_board,
)
from crayonrails.system.console import print_json, say

DEFAULT_GAMES = {"selector": 150, "phases": 8000, "value": 8000, "broad-value": 6000, "neural": 4800}


@click.command()
@click.argument("models", nargs=-1)
@click.option("--map", "board_name", help="Train on this board alone.  [default: varied generated boards]")
@click.option("--also", multiple=True, metavar="MAP", help="Have the value learn from this board as well.")
@rule_option
@click.option("--out", "folder", type=PATH, default="weights", show_default=True, help="The folder to write to.")
@click.option("--games", type=click.IntRange(1), help="Games for each model.  [default: from 150 to 8,000, by model]")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--workers", type=click.IntRange(0, 256), help="Processes to play in.  [default: every core]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@force_option
@json_option
def train(
    models: tuple[str, ...],
    board_name: str | None,
    also: tuple[str, ...],
    rule_settings: tuple[str, ...],
    folder: Path,
    games: int | None,
    seed: int,
    workers: int | None,
    scheduler: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Learn MODELS from self-play: selector, phases, value, broad-value, neural, or by default all.

    If the run is interrupted, the same command resumes it.
    """
    from agent.training.boards import TrainingConfig
    from agent.training.self_play import SelfPlayRunner
    from crayonrails.names import Names
    from crayonrails.plugins import WEIGHTS_VARIABLE
    from crayonrails.system.atomic import make_folder
    from crayonrails.system.extras import needs_extra

    with needs_extra("train"):
        from agent.papers.classic.train_phases import train_phases
        from agent.papers.classic.train_selector import train_selector
        from agent.papers.neural.train import train_neural
        from agent.training.train_value import train_broad_value, train_value

    trainers = {
        "selector": train_selector,
        "phases": train_phases,
        "value": train_value,
        "broad-value": train_broad_value,
        "neural": train_neural,
    }
    chosen = set(map(Names("model", trainers).resolve, models or trainers))
    if board_name and not models:
        chosen.remove("broad-value")  # On one board it would only repeat the value.
    paths = {name: folder / f"{name}.json" for name in trainers if name in chosen}
    check_workers_or_scheduler(workers, scheduler)
    board, others = training_board(board_name, rule_settings), tuple(chosen_board(name, ()) for name in also)
    configs = {name: TrainingConfig(board, games or DEFAULT_GAMES[name], seed, others) for name in paths}
    make_folder(folder)
    with SelfPlayRunner(workers, scheduler) as runner:
        runner.train({paths[name]: partial(trainers[name], configs[name], runner) for name in paths}, configs, force)
    if as_json:
        print_json({"models": {name: str(path) for name, path in paths.items()}})
    else:
        say(f"Wrote {', '.join(map(str, paths.values()))}. To play with them, set {WEIGHTS_VARIABLE}={folder}")
