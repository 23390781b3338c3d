"""The experiments of the bot `rulebook`.

    python -m benchmarks.rulebook curve [--games 1200] [--keep FOLDER]    turns to win against games learned
    python -m benchmarks.rulebook logs                                    learning from another player's logs

Learning uses boards with seeds from a million up. The tests use other boards, and so other decks.
"""

from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from agent.bots.stock import Plain
from agent.papers.rulebook.book import STARTER, load_rules, new_book
from agent.papers.rulebook.bot import BASE_PARTS, ByRules
from agent.papers.rulebook.from_logs import add_logs
from agent.papers.rulebook.train import revise, train
from agent.parts.planning_bot import PlanningBot
from agent.training.boards import varied_board
from agent.training.self_play import SelfPlayRunner
from benchmarks.playing import with_interval
from crayonrails import Board, load_board
from crayonrails.arena import Arena, Entrant, named_entrants, schedule
from crayonrails.system.console import note, print_table, say

UNSEEN = ("north-america", "generated:11", "generated:12", "generated:13")
DEALS_PER_BOARD = 25
HEADINGS = ["games learned", "rules", "turns to win", "turns saved on the same deals"]


@cache
def unseen_boards() -> list[Board]:
    return [load_board(name, {"events": False}) for name in UNSEEN]


def solo_turns(entrant: Entrant) -> list[int]:
    with Arena(0) as arena:
        fixtures = [game for board in unseen_boards() for game in schedule(board, [entrant], DEALS_PER_BOARD)]
        return [record.turns for record in arena.play(fixtures)]


@cache
def starter_turns() -> list[int]:
    return solo_turns(by_rules(STARTER))


def by_rules(rules: Path) -> Entrant:
    return Entrant("rulebook", partial(PlanningBot, *BASE_PARTS, ByRules(rules)))


def row(label: object, rules: object, turns: list[int]) -> list[object]:
    saved = [before - after for before, after in zip(starter_turns(), turns, strict=True)]
    figures = [with_interval(values, len(UNSEEN)) for values in (turns, saved)]
    note(f"{label}: {figures[0]} turns")
    return [label, rules, *figures]


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--games", default=1200)
@click.option("--keep", type=Path, help="Leave the trained rulebook in this folder.")
def curve(games: int, keep: Path | None) -> None:
    rows = [row(0, len(load_rules(STARTER)), starter_turns())]
    with TemporaryDirectory() as scratch, SelfPlayRunner() as runner:
        book = new_book(keep or Path(scratch), load_rules(STARTER))
        for revision in train(book, games, runner):
            rows.append(row(revision.games, len(load_rules(book.folder)), solo_turns(by_rules(book.folder))))
    print_table(HEADINGS, [*rows, row("plain", "", solo_turns(Entrant("plain", Plain)))])


@main.command()
@click.option("--games", default=100)
@click.option("--keep", type=Path, help="Leave the trained rulebook in this folder.")
def logs(games: int, keep: Path | None) -> None:
    """`swift` stands in for a person."""
    fixtures = [
        game for index in range(5) for game in schedule(varied_board(1, index), named_entrants(["swift"]), games // 5)
    ]
    with TemporaryDirectory() as scratch, Arena(0) as arena:
        folder = Path(scratch)
        for number, record in enumerate(arena.play(fixtures, keep_logs=True)):
            (folder / f"{number:05}.jsonl").write_text(record.log or "", encoding="utf-8")
        book = new_book(keep or folder / "book", load_rules(STARTER))
        say(f"{add_logs(book, [folder], ['swift'])}\n{revise(book)}")
        print_table(HEADINGS, [row(games, len(load_rules(book.folder)), solo_turns(by_rules(book.folder)))])


if __name__ == "__main__":
    main()
