"""CPU time and peak memory on boards with ten times the usual mileposts, cities or cards.

    python -m benchmarks.scaling [--bots swift,champion] [--seed 7] [--no-commands]

Each cell is a new process. A command's cell is all of its CPU seconds. A bot's cell is the CPU seconds of the first
20 turns through the Python API, with 1 and with 6 players, including the setup.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.processes import cost_of
from benchmarks.stock import BOTS
from crayonrails.cli.options import split_list
from crayonrails.system.console import note, print_table

TURNS = 20
COMMANDS = {
    "map": "map {board}",
    "map --svg": "map {board} --svg {board}.svg",
    "rules": "rules --map {board}",
    "arena, 1 swift": "arena --map {board} --bots swift --games 1",
    "match, 1 swift": "match --map {board} --bots swift --seed 1",
    "match, 6 swift": "match --map {board} --bots swift,swift,swift,swift,swift,swift --seed 1 --log {board}.log",
    "replay --verify": "replay {board}.log --verify",
    "replay --html": "replay {board}.log --html {board}.html",
}


def play(board_file: str, name: str) -> Callable[[int], object]:
    from crayonrails import load_board
    from crayonrails.arena import Arena, named_entrants, schedule
    from crayonrails.bot import find_bot

    find_bot(name).cls.warm_up()

    def game(players: int) -> None:
        board = load_board(board_file, {"turn_limit": TURNS})
        with Arena(0) as arena:
            (record,) = arena.play(schedule(board, named_entrants([name] * players), 1))
        if any(player.failure or player.refused_actions for player in record.players):
            raise click.ClickException(str(record))

    return game


def step(board_file: str) -> Callable[[int], object]:
    from crayonrails.env import CrayonRailsEnv

    def episode(players: int) -> None:
        env = CrayonRailsEnv(board_file, players)
        env.reset(seed=1)
        for agent in env.possible_agents:
            env.action_space(agent).seed(1)
        for agent in env.agent_iter(100):
            env.step(env.action_space(agent).sample(env.last()[0]["action_mask"]))

    return episode


def cpu_seconds(work: Callable[[int], object], players: int) -> str:
    started = time.process_time()
    work(players)
    return f"{time.process_time() - started:.2f}"


@click.command(help=__doc__)
@click.option("--bots", default=BOTS)
@click.option("--seed", default=7, help="Of the generated boards.")
@click.option("--commands/--no-commands", default=True)
@click.option("--cell", nargs=2, hidden=True)
def main(bots: str, seed: int, commands: bool, cell: tuple[str, str] | None) -> None:
    if cell:
        work = step(cell[0]) if cell[1] == "environment" else play(*cell)
        click.echo(f"{cpu_seconds(work, 1)} / {cpu_seconds(work, 6)}")
        return
    boards = {
        "simple": "simple",
        "north-america": "north-america",
        "10× mileposts": f"generated:{seed}:190x190 --cities 60 --cards 147",
        "10× cities": f"generated:{seed}:140x140 --cities 600 --cards 147",
        "10× cards": f"generated:{seed} --cards 1470",
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{index}.json") for index in range(len(boards))]
        for file, board in zip(files, boards.values(), strict=True):
            # Not in this process: a child's peak memory is never less than its parent's.
            cost_of("run_agent", "map", *board.split(), "--out", file)
        for label, arguments in COMMANDS.items() if commands else ():
            costs = [cost_of("run_agent", *(word.format(board=file) for word in arguments.split())) for file in files]
            rows.append([label, *(f"{cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in costs)])
            note("  ".join(rows[-1]))
        for name in ["environment"] * commands + split_list(bots):
            costs = [cost_of("benchmarks.scaling", "--cell", file, name) for file in files]
            label = "environment, 100 steps" if name == "environment" else name
            rows.append([label, *(f"{cost.output.strip()} s, {cost.megabytes:.0f} MB" for cost in costs)])
            note("  ".join(rows[-1]))
    print_table(["", *boards], rows)


if __name__ == "__main__":
    main()
