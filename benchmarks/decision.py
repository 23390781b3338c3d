"""Prints the decision of `swift` that docs/agent.md works through, and draws it.

python -m benchmarks.decision [--svg FILE]
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from agent.bots.stock import Swift
from agent.core.features import FEATURES
from agent.tours.evaluator import turn_state
from agent.tours.plan import Option
from agent.tours.planner import TourPlanner
from crayonrails import View, load_board
from crayonrails.hexgrid import Edge
from crayonrails.local import play_game
from crayonrails.system.console import say
from maps.drawing.canvas import pixel
from maps.drawing.picture import draw_board

SEED, TURN, TOURS = 1, 6, 3
SHOWN_FEATURES = ("cash", "short", "turns_2")


def first_choice_of_the_turn() -> tuple[TourPlanner, View, list[Option]]:
    """Plays to the new card of `TURN`, and hands that view to a new bot."""
    views = []

    class Watched(Swift):
        def act(self, view: View) -> object:
            if view.position.round == TURN:
                views.append(View(view.board, view.position.copy(), view.track.copy(), 0))
            return super().act(view)

    board, bot = load_board("north-america", {"events": False, "turn_limit": TURN}), Swift()
    play_game(board, [Watched()], SEED)
    view = next(view for view in views if view.hand != views[0].hand)
    bot.prepare(board)
    planner = bot.chooser
    planner.deliveries = 1
    planner.evaluator.network.sync(view)
    return planner, view, planner.options(view, TOURS)


def tables(planner: TourPlanner, view: View, options: list[Option]) -> Iterator[str]:
    """The hand and the options, as lines of Markdown."""
    yield from ("| Card | Demands |", "|---|---|")
    for number, card in enumerate(view.hand, 1):
        yield f"| {number} | {'; '.join(f'{each.good} to {each.city} for {each.payout}' for each in card)} |"
    names = " | ".join(f"`{name}`" for name in SHOWN_FEATURES)
    yield from ("", f"| Option | Next card in | {names} | Value | Total |", "|---" * 7 + "|")
    for option in options:
        plan, wait = option.plan, 1.0 + view.position.turn.acted
        if not plan.discard:
            wait = planner.evaluator.simulate(view, plan, turn_state(view)).reached[0, plan.first_delivery]
        stops = planner.describe(view, plan).partition(" (")[0]
        features = " | ".join(f"{option.features[FEATURES.index(name)]:.3g}" for name in SHOWN_FEATURES)
        yield f"| {stops} | {wait:.2f} | {features} | {-option.score - wait:.2f} | {-option.score:.2f} |"


def picture(planner: TourPlanner, view: View, options: list[Option]) -> str:
    """The board, cropped to the player's track and the best tour."""

    def lines(edges: Iterable[Edge], style: str) -> str:
        path = "".join("M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*pixel(a), *pixel(b)) for a, b in edges)
        return f'<path d="{path}" fill="none" {style}/>'

    plan, ends = options[0].plan, planner.evaluator.graph.ends
    route = [ends(arc) for arc in plan.arcs]
    x, y = pixel(view.me.at)
    overlay = (
        lines(route[: plan.stops[plan.first_delivery].after_arcs], 'stroke="#f5c400" stroke-width="20" opacity=".6"')
        + lines(view.track.owner, 'stroke="#1746b0" stroke-width="7"')
        + lines(map(ends, plan.sections), 'stroke="#d1202f" stroke-width="7" stroke-dasharray="2 10"')
        + f'<circle cx="{x:.0f}" cy="{y:.0f}" r="17" fill="none" stroke="black" stroke-width="5"/>'
    )
    xs, ys = zip(*(pixel(at) for edge in [*route, *view.track.owner] for at in edge), strict=True)
    left, top, width, height = min(xs) - 90, min(ys) - 60, max(xs) - min(xs) + 180, max(ys) - min(ys) + 120
    frame = f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" width="{width:.0f}" height="{height:.0f}"'
    return re.sub(r'viewBox="[^"]*" width="\d+" height="\d+"', frame, draw_board(view.board, overlay), count=1)


@click.command(help=__doc__)
@click.option("--svg", type=click.Path(path_type=Path), help="Draw the best tour to this file.")
def main(svg: Path | None) -> None:
    planner, view, options = first_choice_of_the_turn()
    say(f"Turn {TURN} at {view.city.name}, with cash {view.me.cash} and the loads {', '.join(view.me.loads)}")
    say("\n".join(tables(planner, view, options)))
    if svg:
        svg.write_text(picture(planner, view, options), encoding="utf-8")


if __name__ == "__main__":
    main()
