"""What each part of swift is worth: the turns that it loses without it, solo, on the same deals.

    python -m benchmarks.parts [--deals 400]

Half the deals are of north-america and half of generated:1. No shipped model was trained on either.
"""

from functools import partial

import click

from agent.bots.stock import Swift
from agent.parts.choosers import OneCardAtATime, Tours
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.routing.network import EdgeWeights
from agent.tours.chooser import Chooser
from agent.tours.layer import Layer
from benchmarks.playing import played, with_interval
from crayonrails import load_board
from crayonrails.arena import Arena, Entrant, schedule
from crayonrails.system.console import print_table


class _Eager(Layer):
    budget = Chooser.budget


class BuildsEarly(Part, frozen=True):
    seam = "chooser"

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = _Eager(assembly.chooser)


class KeepsItsHand(Part, frozen=True):
    """Unless nothing in it can be funded."""

    seam = "knowledge"

    def fit(self, assembly: Assembly) -> None:
        make_scorer = assembly.make_scorer

        def without_discards(decision):
            scorer = make_scorer(decision)
            scorer.discard_worth = lambda: (-1e9, None)
            return scorer

        assembly.make_scorer = without_discards


ROUTER, VALUE, SPARES = Swift.parts[:3]
WITHOUT = {
    "nothing": Swift.parts,
    "tours: one card at a time, by payout a turn": (ROUTER, SPARES, OneCardAtATime()),
    "the upgrade": (ROUTER, VALUE, SPARES, Tours({"upgrade_cash": 1000})),
    "discarding": (*Swift.parts, KeepsItsHand()),
    "the learned value: the formula scores": (ROUTER, SPARES, Tours()),
    "evaluating 32 tours: only 2 are": (ROUTER, VALUE, SPARES, Tours({"kept_tours": 2})),
    "cheap track: a step weighs 2, not 0.5": (AStar(EdgeWeights(step=20)), VALUE, SPARES, Tours()),
    "spare loads": (ROUTER, VALUE, Tours()),
    "steering by the next stop": (ROUTER, VALUE, SPARES, Tours({"styles": []})),
    "shortcuts on the last tour": (ROUTER, VALUE, SPARES, Tours({"finishing_styles": []})),
    "building just in time": (*Swift.parts, BuildsEarly()),
}


@click.command(help=__doc__)
@click.option("--deals", default=400)
def main(deals: int) -> None:
    boards = [load_board(name, {"events": False}) for name in ("north-america", "generated:1")]
    rows, baseline = [], []
    with Arena() as arena:
        for label, parts in WITHOUT.items():
            entrant = Entrant("bot", partial(PlanningBot, *parts))
            records = played(arena, [game for board in boards for game in schedule(board, [entrant], deals // 2)])
            turns = [record.turns for record in records]
            baseline = baseline or turns
            lost = [each - usual for each, usual in zip(turns, baseline, strict=True)]
            unfinished = sum(not each.winner for each in records)
            rows.append([label, with_interval(turns, len(boards)), with_interval(lost, len(boards)), unfinished])
    print_table(["without", "turns", "turns lost", "unfinished"], rows)


if __name__ == "__main__":
    main()
