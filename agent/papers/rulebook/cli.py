"""The `rulebook` commands: the rule editor, self-play and learning."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from crayonrails.cli.options import PATH, force_option, json_option, rule_option, training_board
from crayonrails.system.console import print_json, print_table, say

if TYPE_CHECKING:
    from agent.papers.rulebook.rule import Rule
    from agent.papers.rulebook.train import Revision

_book_argument = click.argument("folder", metavar="BOOK", type=PATH)
_source_argument = click.argument("source", metavar="[BOOK]", type=PATH, required=False)


@click.group(invoke_without_command=True)
@click.pass_context
def rulebook(context: click.Context) -> None:
    """Edit and train the rules of the bot `rulebook`. BOOK is a folder."""
    if context.invoked_subcommand is None:
        say(context.get_help())


@rulebook.command()
@_book_argument
@click.option("--from", "source", type=PATH, help="A rulebook or a text file of rules.  [default: the shipped rules]")
@click.option("--starter", is_flag=True, help="Begin with the few rules that the shipped ones were learned from.")
def new(folder: Path, source: Path | None, starter: bool) -> None:
    """Make a rulebook."""
    from agent.papers.rulebook.book import SHIPPED, STARTER, load_rules, new_book

    if source and starter:
        raise click.UsageError("pass --from or --starter, not both")
    rules = load_rules(source or (STARTER if starter else SHIPPED))
    new_book(folder, rules)
    say(f"Made {folder} with {len(rules)} rules")


@rulebook.command("list")
@_source_argument
@click.option("--level", help="Only the rules of mission, route or train.")
@json_option
def list_rules(source: Path | None, level: str | None, as_json: bool) -> None:
    """Show the rules of a rulebook or a text file, or the shipped ones."""
    from agent.papers.rulebook.book import SHIPPED, load_rules
    from agent.papers.rulebook.levels import LEVELS
    from agent.papers.rulebook.rule import in_reading_order
    from crayonrails.names import Names

    levels = [Names("level", LEVELS).resolve(level)] if level else list(LEVELS)
    rules = [rule for rule in in_reading_order(load_rules(source or SHIPPED)) if rule.level.name in levels]
    if as_json:
        print_json({"rules": [{"number": rule.number, "rule": str(rule)} for rule in rules]})
    else:
        say("\n".join(map(_numbered, rules)) or "There are no rules")


@rulebook.command()
def words() -> None:
    """Show each level's actions and facts."""
    from agent.papers.rulebook.levels import LEVELS

    for level in LEVELS.values():
        for kind, meanings in (("actions", level.actions), ("numbers", level.numbers), ("true or false", level.flags)):
            if meanings:
                say("\n  ".join([f"{level.name}: {kind}", *(f"{word:<18}{text}" for word, text in meanings.items())]))


@rulebook.command()
@_book_argument
@click.argument("text", metavar="RULE")
def add(folder: Path, text: str) -> None:
    """Add a rule, such as "mission discard +2 when cash < 10"."""
    from agent.papers.rulebook.book import Book
    from agent.papers.rulebook.rule import parse_rule
    from agent.papers.rulebook.rule_database import open_rules

    rule = parse_rule(text)
    with open_rules(Book(folder).rules, writing=True) as database:
        rule = database.add(rule)
    say(_numbered(rule))


@rulebook.command()
@_book_argument
@click.argument("number", type=int)
@click.argument("text", metavar="RULE")
def change(folder: Path, number: int, text: str) -> None:
    """Replace rule NUMBER with RULE."""
    from agent.papers.rulebook.book import Book
    from agent.papers.rulebook.rule import parse_rule
    from agent.papers.rulebook.rule_database import open_rules

    rule = parse_rule(text)
    with open_rules(Book(folder).rules, writing=True) as database:
        rule = database.change(number, rule)
    say(_numbered(rule))


@rulebook.command()
@_book_argument
@click.argument("numbers", type=int, nargs=-1, required=True)
def delete(folder: Path, numbers: tuple[int, ...]) -> None:
    """Delete rules by their numbers."""
    from agent.papers.rulebook.book import Book
    from agent.papers.rulebook.rule_database import open_rules

    with open_rules(Book(folder).rules, writing=True) as database:
        for number in dict.fromkeys(numbers):
            database.delete(number)
    say(f"Deleted {', '.join(map(str, dict.fromkeys(numbers)))}")


@rulebook.command()
@_book_argument
@click.argument("file", type=PATH)
@force_option
def export(folder: Path, file: Path, force: bool) -> None:
    """Write the rules to a text file."""
    from agent.papers.rulebook.book import load_rules
    from agent.papers.rulebook.rule import rules_text
    from crayonrails.system.atomic import write_output

    rules = load_rules(folder)
    write_output(file, rules_text(rules), overwrite=force)
    say(f"Wrote {len(rules)} rules to {file}")


@rulebook.command()
@_book_argument
@click.option("--games", type=click.IntRange(1, 100_000), default=100, show_default=True, help="One for each seat.")
@click.option("--learn", "in_rounds", is_flag=True, help="Learn after 50 games, and whenever their number doubles.")
@click.option("--map", "board_name", help="Play on this board alone.  [default: varied generated boards]")
@rule_option
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--workers", type=click.IntRange(0, 256), help="Processes to play in.  [default: every core]")
@json_option
def exercise(
    folder: Path,
    games: int,
    in_rounds: bool,
    board_name: str | None,
    rule_settings: tuple[str, ...],
    seed: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Play games by the rules, and record every choice for learning."""
    from agent.papers.rulebook.book import Book
    from agent.papers.rulebook.exercises import count_exercises
    from agent.papers.rulebook.train import play_exercises, train
    from agent.training.self_play import SelfPlayRunner

    book, board = Book(folder), training_board(board_name, rule_settings)
    revisions = []
    with SelfPlayRunner(workers) as runner:
        if in_rounds:
            revisions = list(train(book, games, runner, board, seed))
        else:
            play_exercises(book, games, runner, board, seed)
    held = count_exercises(book.exercises)
    if as_json:
        print_json({"games": held, "revisions": [revision._asdict() for revision in revisions]})
        return
    _print_revisions(revisions)
    say(f"{folder} holds {held:,} games")


@rulebook.command()
@_book_argument
@click.argument("logs", type=PATH, nargs=-1)
@click.option(
    "--player", "players", multiple=True, metavar="NAME", help="Learn from this player.  [default: all humans]"
)
@json_option
def learn(folder: Path, logs: tuple[Path, ...], players: tuple[str, ...], as_json: bool) -> None:
    """Rewrite the rules from the recorded games, after adding those in LOGS, which are files or folders."""
    from agent.papers.rulebook.book import Book
    from agent.papers.rulebook.from_logs import add_logs
    from agent.papers.rulebook.train import revise

    if players and not logs:
        raise click.UsageError("--player needs at least one log")
    watched = add_logs(Book(folder), logs, players) if logs else None
    revision = revise(Book(folder))
    if as_json:
        print_json(revision._asdict() | {"watched": watched and watched._asdict()})
        return
    if watched:
        say(
            f"Read {watched.games:,} games, {watched.new_games:,} of them new. "
            f"The players departed from the rules in {watched.overrides:,} of {watched.choices:,} choices."
        )
    _print_revisions([revision])


def _numbered(rule: "Rule") -> str:
    return f"{rule.number:>4}  {rule}"


def _print_revisions(revisions: "list[Revision]") -> None:
    if revisions:
        print_table(["games learned", "rules added", "of those, from overrides", "changed", "deleted"], revisions)
