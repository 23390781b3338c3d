"""Wall time and peak memory of whole commands, each in a new process.

python -m benchmarks.commands [--repeats 5]
"""

import tempfile
from statistics import median

import click

from benchmarks.processes import Cost, cost_of
from crayonrails.system.console import print_table


def run(arguments: str, cache: str) -> Cost:
    return cost_of("run_agent", *arguments.split(), NUMBA_CACHE_DIR=cache)


@click.command(help=__doc__)
@click.option("--repeats", default=5)
def main(repeats: int) -> None:
    two_bots = "match --bots swift,classic --seed 1"
    four_bots = "match --bots swift,swift,classic,greedy --seed 1"
    with tempfile.TemporaryDirectory() as cache:
        log = f"{cache}/game.jsonl"
        runs = {
            f"{two_bots}, compiling": [run(f"{two_bots} --log {log}", cache)],
            f"{four_bots}, compiling": [run(four_bots, f"{cache}/empty")],
        }
        for arguments in ("--help", two_bots, four_bots, f"replay {log} --verify", "map", "rules"):
            runs[arguments.replace(log, "LOG")] = [run(arguments, cache) for _ in range(repeats)]
    rows = [
        [label, f"{median(cost.seconds for cost in each):.2f}", f"{max(cost.megabytes for cost in each):.0f}"]
        for label, each in runs.items()
    ]
    print_table(["crayonrails", "seconds", "MB"], rows)


if __name__ == "__main__":
    main()
