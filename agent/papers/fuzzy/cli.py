"""The `fuzzy` commands."""

from pathlib import Path

import click

from crayonrails.cli.options import PATH, force_option, json_option
from crayonrails.system.console import print_json, say


@click.group(invoke_without_command=True)
@click.pass_context
def fuzzy(context: click.Context) -> None:
    """Copy and check the rules of the bot `fuzzy`."""
    if context.invoked_subcommand is None:
        say(context.get_help())


@fuzzy.command()
@click.argument("file", type=PATH)
@force_option
def copy(file: Path, force: bool) -> None:
    """Write the shipped rules to FILE, for you to edit."""
    from agent.papers.fuzzy.rules import SHIPPED
    from crayonrails.system.atomic import write_output

    write_output(file, SHIPPED.read_text(encoding="utf-8"), overwrite=force)
    say(f'Wrote {file}. To use it, set chooser = "fuzzy" in a profile, and rules to this file under [fuzzy].')


@fuzzy.command()
@click.argument("file", type=PATH)
@json_option
def check(file: Path, as_json: bool) -> None:
    """Count the rules of FILE, or name its first mistake."""
    from agent.papers.fuzzy.rules import INPUTS, read_rules

    rules = read_rules(file)
    counts = {question: len(rules.get(question, ())) for question in INPUTS}
    if as_json:
        print_json({"rules": counts})
        return
    for question, count in counts.items():
        say(f"[{question}] rules: {count or 'none, so the planner decides'}")
