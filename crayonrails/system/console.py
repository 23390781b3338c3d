"""What commands print. Control characters are escaped, and with `--json` standard output is one document."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Escapes each control character except the line break, and each byte of a file name that is not UTF-8."""
    return _UNPRINTABLE.sub(_escape, text)


def printable_line(name: str) -> str:
    """`printable` for a name, which must stay on one line."""
    return printable(name).replace("\n", r"\n")


def _escape(found: re.Match[str]) -> str:
    # Python reads the stray byte 0xE9 of a file's name as U+DCE9.
    code = ord(found[0])
    return rf"\x{code - 0xDC00:x}" if 0xDC80 <= code <= 0xDCFF else repr(found[0])[1:-1]


def say(text: str) -> None:
    click.echo(printable(text))


def note(text: str) -> None:
    """Prints progress, a reason or an error, on standard error."""
    click.echo(printable(text), err=True)


def print_json(document: Any) -> None:
    import msgspec

    # ASCII escapes survive any console encoding.
    click.echo(json.dumps(_printable_values(msgspec.to_builtins(document))))


def _printable_values(value: Any) -> Any:
    """Strict parsers refuse half a surrogate pair, and programs may print the strings that they read."""
    if isinstance(value, dict):
        return {_printable_values(key): _printable_values(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_printable_values(part) for part in value]
    return printable(value) if isinstance(value, str) else value


def start_logging(*, timestamps: bool = False) -> None:
    """Sends the `logging` module's records to standard error, as printable text."""
    import logging

    class Formatter(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return printable(super().format(record))

    handler = logging.StreamHandler()
    handler.setFormatter(Formatter("%(asctime)s %(message)s" if timestamps else "%(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler])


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
    """Collapses white space, so that a name from a server or a log cannot forge a line of output."""
    return " ".join(name.split())
