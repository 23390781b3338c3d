"""The `train` command."""

from pathlib import Path

import click

from crayonrails.cli.options import (
    PATH,
    check_one_place_to_play,
    chosen_board,
    force_option,
    json_option,
    rule_option,
    training_board,
)
from crayonrails.system.console import note, print_json, say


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
    """Learn MODELS from self-play: selector, phases, value, broad-value, neural, or by default all."""
    from crayonrails.system.extras import needs_extra

    with needs_extra("train"):
        from agent.training.trainers import TRAINERS, TrainingConfig

    from agent.models.store import FOLDER_VARIABLE, save_weights
    from agent.training.pool import open_pool
    from crayonrails.names import Names
    from crayonrails.system.atomic import check_output, make_folder

    chosen = set(map(Names("model", TRAINERS).resolve, models or TRAINERS))
    if board_name and not models:
        chosen.remove("broad-value")  # On one board it would only repeat the value.
    paths = {name: folder / f"{name}.json" for name in TRAINERS if name in chosen}
    check_one_place_to_play(workers, scheduler)
    board = training_board(board_name, rule_settings)
    others = tuple(chosen_board(name, ()) for name in also)
    make_folder(folder)
    for path in paths.values():
        check_output(path, force)

    with open_pool(workers, scheduler) as pool:
        for name, path in paths.items():
            note(f"Training {name}")
            trainer = TRAINERS[name]
            save_weights(
                path, trainer.train(TrainingConfig(board, games or trainer.games, seed, others), pool), overwrite=force
            )
    if as_json:
        print_json({"models": {name: str(path) for name, path in paths.items()}})
    else:
        say(f"Wrote {', '.join(map(str, paths.values()))}. To play with them, set {FOLDER_VARIABLE}={folder}")
