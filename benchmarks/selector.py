"""The learned selector beside each fixed heuristic, on searches from boards that it was not trained on.

python -m benchmarks.selector [--games 48]
"""

import click
import numpy as np

from agent.learning.searches import sample_searches
from agent.learning.selector_training import choices
from agent.learning.store import load_weights
from agent.routing.heuristics import PORTFOLIO
from agent.routing.selector import Branch
from crayonrails import load_board
from crayonrails.system.console import print_table, say


@click.command(help=__doc__)
@click.option("--games", default=48)
def main(games: int) -> None:
    names = ["north-america", "generated:51", "north-america", "generated:52"]
    boards = [load_board(name, {"events": False}) for name in names]
    searches = sample_searches([boards[game // 6 % len(boards)] for game in range(games)], seed=2)
    every = np.arange(len(searches.situations))
    columns = {name: np.full_like(every, index) for index, name in enumerate(PORTFOLIO)}
    columns["selector"] = choices(load_weights("selector", Branch), searches)
    rows = [
        [
            name,
            f"{searches.expanded[every, picks].mean():.0f}",
            f"{searches.excess[every, picks].mean():.2%}",
            f"{1e6 * searches.seconds[every, picks].mean():.0f}",
        ]
        for name, picks in columns.items()
    ]
    print_table(["heuristic", "nodes", "over the lightest", "µs"], rows)
    say(f"{len(every)} searches. Choosing takes the selector {1e6 * searches.looking_seconds.mean():.0f} µs more.")


if __name__ == "__main__":
    main()
