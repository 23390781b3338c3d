"""The experiments of the bot `biome`.

python -m benchmarks.biome regions                   entropy and S score of the four methods
python -m benchmarks.biome credits [--deals 40]      the credits and methods, against `plain` on the same deals
python -m benchmarks.biome swift [--deals 80]        the part on top of `swift`, against `swift` on the same deals
"""

import time
from collections.abc import Sequence
from functools import partial
from statistics import fmean

import click

from agent.bots.stock import Plain, Swift
from agent.papers.biome.bot import Biomes
from agent.papers.biome.clustering import ClusteringSettings, cluster, conditional_entropy, entropy, s_score
from agent.papers.biome.observations import observe
from agent.parts.planning_bot import PlanningBot
from benchmarks.methods import BOARDS
from benchmarks.playing import with_interval
from crayonrails import load_board
from crayonrails.arena import Arena, Entrant, schedule
from crayonrails.system.console import print_table

METHODS = {
    "k-means on places": ClusteringSettings("places"),
    "k-means on attributes": ClusteringSettings("attributes"),
    "GCC, 6 neighbours": ClusteringSettings("gcc"),
    "GCC, 3 neighbours": ClusteringSettings("gcc", neighbours=3),
    "GAC, radius 2": ClusteringSettings("gac"),
    "GAC, radius 1": ClusteringSettings("gac", radius=1),
}
TRIALS = (
    Biomes("gcc", track_credit=0.1, start_credit=2),
    Biomes("gcc", track_credit=0.4, start_credit=6),
    Biomes("gac", track_credit=0.1, start_credit=2),
    Biomes("gac", track_credit=0.4, start_credit=6),
)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
def regions() -> None:
    observed, rows = [observe(load_board(name)) for name in BOARDS], []
    for label, settings in METHODS.items():
        started = time.process_time()
        divided = [(seen, cluster(seen, settings)) for seen in observed]
        seconds = (time.process_time() - started) / len(BOARDS)
        entropies = [entropy(seen.attributes, labels) for seen, labels in divided]
        bits = fmean(conditional_entropy(seen.attributes, labels) for seen, labels in divided)
        s = fmean(s_score(seen.places, labels) for seen, labels in divided)
        figures = [f"{each:.1f}" for each in (*entropies, fmean(entropies))]
        rows.append([label, *figures, f"{bits:.2f}", f"{s:.2f}", f"{1000 * seconds:.0f}"])
    print_table(["E on", *BOARDS, "mean", "bits per milepost", "S", "CPU ms"], rows)


def paired(stock: type[PlanningBot], trials: Sequence[Biomes], seeds: range, deals: int) -> None:
    """Prints what each part costs the stock bot, solo on the same deals of generated boards."""
    boards = [load_board(f"generated:{seed}", {"events": False}) for seed in seeds]

    def turns(*parts: Biomes) -> list[int]:
        entrant = Entrant("bot", partial(PlanningBot, *stock.parts, *parts))
        with Arena(0) as arena:
            return [game.turns for board in boards for game in arena.play(schedule(board, [entrant], deals))]

    without, rows = turns(), []
    for part in trials:
        behind = [ours - theirs for ours, theirs in zip(turns(part), without, strict=True)]
        rows.append([part.method, part.track_credit, part.start_credit, with_interval(behind)])
    print_table(["method", "track credit", "start credit", f"turns behind {fmean(without):.1f}"], rows)


@main.command("credits")
@click.option("--deals", default=40, help="On each of five boards.")
def compare_credits(deals: int) -> None:
    paired(Plain, TRIALS, range(201, 206), deals)


@main.command()
@click.option("--deals", default=80, help="On each of five boards.")
def swift(deals: int) -> None:
    paired(Swift, TRIALS[:2], range(301, 306), deals)


if __name__ == "__main__":
    main()
