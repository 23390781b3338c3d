"""The fuzzy rules against the same rules with crisp thresholds, and `fuzzy` on top of swift.

python -m benchmarks.fuzzy [--deals 300] [--games 100]
"""

from functools import partial

import click

from agent.bots.stock import Plain, Swift
from agent.papers.fuzzy.bot import Fuzzy, FuzzyRules
from agent.parts.planning_bot import PlanningBot
from benchmarks.duels import at_table, on_plain, solo


@click.command(help=__doc__)
@click.option("--deals", default=300)
@click.option("--games", default=100)
def main(deals: int, games: int) -> None:
    crisp = on_plain(FuzzyRules(crisp=True))
    tossing = on_plain(FuzzyRules(crisp=True, ties="chance"))
    solo({"fuzzy": Fuzzy, "crisp": crisp, "crisp, ties by chance": tossing, "plain": Plain}, deals)
    solo({"swift": Swift, "swift with fuzzy": partial(PlanningBot, *Swift.parts[:-1], FuzzyRules())}, deals)
    at_table({"fuzzy": Fuzzy, "crisp": crisp}, games, 4)
    at_table({"build or rent alone": on_plain(FuzzyRules(decides=("build",))), "plain": Plain}, games, 4)


if __name__ == "__main__":
    main()
