"""The `arena` command."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from crayonrails.cli.options import (
    PATH,
    check_workers_or_scheduler,
    chosen_board,
    force_option,
    json_option,
    list_option,
    map_option,
    rule_option,
    samples_option,
    think_option,
)
from crayonrails.errors import BadInput
from crayonrails.system.console import note, print_json, progress

MAX_GAMES = 1_000_000


@click.command()
@map_option
@list_option("--bots", default="swift", show_default=True, help="Names, path.py:Class or profile.toml.")
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    help="Games in all.  [default: at least 100 and 12 deals, or every deck]",
)
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same games.")
@click.option("--decks", "deck_folder", type=PATH, help="Play each deck file of this folder once.")
@rule_option
@think_option
@samples_option
@click.option("--seats", type=click.IntRange(1, 6), help="A round robin at tables of this size.  [default: one table]")
@click.option("--gauntlet", is_flag=True, help="Only the tables of the first bot: of two seats, unless --seats.")
@click.option("--csv", "csv_path", type=PATH, help="Write a row for each seat of each game.")
@click.option("--plot", "plot_path", type=PATH, help="Draw the ratings and turns: .svg, .png or .pdf.")
@click.option("--logs", "log_folder", type=PATH, help="Write each game's log into this folder.")
@click.option("--only", type=click.IntRange(1), metavar="GAME", help="Play just the game of this number.")
@click.option("--resume", "journal_path", type=PATH, help="Keep results in this file, and skip the games it holds.")
@click.option("--workers", type=click.IntRange(0, 1024), help="Processes; 0 plays in this one.  [default: every core]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option(
    "--stall-seconds",
    type=click.FloatRange(0.1),
    help="In a worker, a bot forfeits when one action takes this long.  [default: 300]",
)
@force_option
@json_option
def arena(
    board_name: str,
    bots: list[str],
    games: int | None,
    seed: int,
    deck_folder: Path | None,
    rule_settings: tuple[str, ...],
    think: float | None,
    samples: int | None,
    seats: int | None,
    gauntlet: bool,
    csv_path: Path | None,
    plot_path: Path | None,
    log_folder: Path | None,
    only: int | None,
    journal_path: Path | None,
    workers: int | None,
    scheduler: str | None,
    stall_seconds: float | None,
    force: bool,
    as_json: bool,
) -> None:
    """Play many games between bots, and rank them."""
    from crayonrails.arena import Arena, load_decks, named_entrants, schedule
    from crayonrails.arena.identity import RunIdentity
    from crayonrails.arena.recorder import Journal, Recorder
    from crayonrails.arena.report import Report
    from crayonrails.arena.runner import STALL_SECONDS
    from crayonrails.arena.tables import as_csv, print_report
    from crayonrails.bot import Budget
    from crayonrails.system.atomic import write_output

    check_workers_or_scheduler(workers, scheduler)
    _check_outputs(csv_path, plot_path, journal_path, force)
    with redirect_stdout(sys.stderr):  # A bot's own prints must not spoil the result.
        entrants = named_entrants(bots, Budget(think, samples))
        board = chosen_board(board_name, rule_settings)
        decks = load_decks(deck_folder, board) if deck_folder else None
        fixtures = schedule(board, entrants, games, seed, decks=decks, seats=seats, gauntlet=gauntlet)
        if only and only > len(fixtures):
            raise BadInput(f"--only {only}: the last game is number {len(fixtures)}")
        settings = {
            "--map or --rule": (board.file, board.rules),
            "list of bots": [entrant.name for entrant in entrants],
            **{f"{file.name} for {each.name}": file.read_bytes() for each in entrants if (file := each.file())},
            "--think or --samples": (think, samples),
            "--seed": str(seed),
            "--decks": decks,
            "--seats or --gauntlet": (len(fixtures[0].seats), gauntlet),
        }
        with Arena(workers, stall_seconds or STALL_SECONDS, scheduler) as runner:
            identity = RunIdentity(entrants)
            journal = Journal(journal_path, settings, identity) if journal_path else None
            recorder = Recorder([fixtures[only - 1]] if only else fixtures, journal, log_folder, force)
            if recorder.records:
                note(f"resuming: {len(recorder.records)} played, {len(recorder.pending)} to play")
            with progress("games", len(recorder.pending)) as advance:
                for _, record in runner.as_played(recorder.pending, log_folder is not None, identity):
                    recorder.add(record)
                    advance()
    report = Report.of([entrant.name for entrant in entrants], recorder.records, board.rules.turn_limit)
    (print_json if as_json else print_report)(report)
    if csv_path:
        write_output(csv_path, as_csv(report), overwrite=force)
    if plot_path:
        from crayonrails.arena.plot import as_picture

        write_output(plot_path, as_picture(report, plot_path.suffix), overwrite=force)


def _check_outputs(csv_path: Path | None, plot_path: Path | None, journal_path: Path | None, force: bool) -> None:
    from crayonrails.system.atomic import check_output

    paths = [path.resolve() for path in (csv_path, plot_path, journal_path) if path]
    if len(set(paths)) < len(paths):
        raise BadInput("--csv, --plot and --resume each need a file of their own")
    if plot_path:
        from crayonrails.arena.plot import check_format

        check_format(plot_path)
        check_output(plot_path, force)
    if csv_path:
        check_output(csv_path, force)


COMMANDS: list[click.Command] = [arena]
