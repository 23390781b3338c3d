"""What commands print. Users' text stays text, and with `--json` standard output is one document."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(lambda found: repr(found[0])[1:-1], text)


def say(text: str) -> None:
    """Prints a result."""
    click.echo(printable(text))


def note(text: str) -> None:
    """Prints progress, a reason or an error, on standard error."""
    click.echo(printable(text), err=True)


def print_json(document: Any) -> None:
    import msgspec

    # ASCII escapes survive any console encoding.
    click.echo(json.dumps(msgspec.to_builtins(document)))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """The first column is aligned left and the others right."""
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="right" if column else "left", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    width = None if sys.stdout.isatty() else 200
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each unit of work: a bar on a terminal, else a line every few seconds."""
    import time

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(printable(label)), total=total)
        last_line = time.monotonic()

        def advance() -> None:
            nonlocal last_line
            bar.advance(task)
            if not console.is_terminal and time.monotonic() - last_line > 5:
                last_line = time.monotonic()
                note(f"{label}: {bar.tasks[0].completed:.0f} of {total}")

        yield advance


def one_line(name: str) -> str:
    """A name from a server or a log must not forge a line of output."""
    return " ".join(name.split())
