"""`classic` with its learned phases against other weights, on the same solo deals of boards that it was not trained on.

python -m benchmarks.phases [--deals 150]
"""

from collections import defaultdict
from functools import partial
from statistics import fmean

import click

from agent.models.store import load_weights
from agent.papers.classic.bot import ByPhase
from agent.papers.classic.chooser import Phases, Preference
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar, SelectingAStar
from benchmarks.playing import played, with_interval
from crayonrails import load_board
from crayonrails.arena import Arena, Entrant, schedule
from crayonrails.system.console import print_table

BOARDS = ("north-america", "simple", "generated:61", "generated:62")


@click.command(help=__doc__)
@click.option("--deals", default=150, help="On each board.")
def main(deals: int) -> None:
    learned = load_weights("phases", Phases)
    early, middle, late = learned.early, learned.middle, learned.late
    variants = {
        "learned": learned,
        "untrained": Phases(),
        "only pairing": Phases(*(Preference(pairing=each.pairing) for each in (early, middle, late))),
        "middle throughout": Phases(middle, middle, middle),
        "phases reversed": Phases(late, middle, early),
    }
    table = [Entrant(name, partial(PlanningBot, SelectingAStar(), ByPhase(each))) for name, each in variants.items()]
    table.append(Entrant("no selector", partial(PlanningBot, AStar(), ByPhase(learned))))
    turns: dict[str, dict[str, list[int]]] = {board: defaultdict(list) for board in (*BOARDS, "all")}
    with Arena(0) as arena:
        for seed, board in enumerate(BOARDS, 100):
            fixtures = schedule(load_board(board, {"events": False}), table, deals * len(table), seed, seats=1)
            for record in played(arena, fixtures):
                for group in (board, "all"):
                    turns[group][record.players[0].name].append(record.turns)
    others = [entrant.name for entrant in table[1:]]
    rows = [
        [
            board,
            f"{fmean(by_name['learned']):.1f}",
            *(
                with_interval([a - b for a, b in zip(by_name[name], by_name["learned"], strict=True)])
                for name in others
            ),
        ]
        for board, by_name in turns.items()
    ]
    print_table(["board", "turns", *(f"more: {name}" for name in others)], rows)


if __name__ == "__main__":
    main()
