"""A game's log (format 1): a header line, then one line for each action with its events."""

import codecs
import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TextIO

import msgspec
from msgspec import Meta, Struct

from crayonrails.actions import Action
from crayonrails.board import Board
from crayonrails.boardfile import BoardFile, DeckCard
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Event
from crayonrails.names import composed
from crayonrails.showing.reasons import Reasons
from crayonrails.system.files import check_json_size, located, read_bytes

MAX_LINES = 500_000
MAX_REASONS_BYTES = 8192
"""For one action, as compact JSON."""
MAX_REASONS_BYTES_A_SEAT = 4 * 2**20

_Label = Annotated[str, Meta(max_length=200)]


class Seat(Struct, frozen=True):
    name: _Label
    bot: _Label


class Header(Struct, frozen=True, forbid_unknown_fields=True):
    """It holds neither the seed nor the deck's order. `cards` is a deck file's cards, sorted, if one was used."""

    format: Literal[1]
    board: BoardFile
    rules: dict[str, Any]
    seats: tuple[Seat, ...]
    cards: tuple[DeckCard, ...] | None
    deal: list[Event]
    digest: str = ""


class Refused(Struct, frozen=True):
    rule: str
    code: str
    reason: str

    @classmethod
    def of(cls, refusal: Refusal) -> "Refused":
        return cls(refusal.rule, refusal.code, refusal.reason)


class Entry(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    seat: int
    action: Action
    events: list[Event]
    refused: Refused | None = None
    reasons: Reasons | None = None


class Log(NamedTuple):
    """`entries` are paired with their line numbers. `intact` is whether the header matches its digest."""

    header: Header
    header_line: int
    intact: bool
    entries: list[tuple[int, Entry]]
    torn_line: int | None = None
    """The number of a last line that was cut short."""


def make_header(board: Board, seats: Sequence[Seat], stacked: Sequence[DeckCard] | None, deal: list[Event]) -> Header:
    cards = None if stacked is None else tuple(sorted(stacked, key=msgspec.json.encode))
    header = Header(1, board.file, msgspec.to_builtins(board.rules), tuple(seats), cards, deal)
    return msgspec.structs.replace(header, digest=_digest(msgspec.to_builtins(header)))


def write_line(file: TextIO, line: Header | Entry) -> None:
    """The line has reached the operating system when this returns, so it outlives the process."""
    file.write(msgspec.json.encode(line).decode() + "\n")
    file.flush()


def read_log(path: Path) -> Log:
    """A last line that was cut short is left out, so the log reads as an unfinished game."""
    data = read_bytes(path)
    with located(path):
        return parse_log(data)


def parse_log(data: bytes) -> Log:
    if data.count(b"\n", 0, -1) >= MAX_LINES:
        raise BadInput(f"the log has more than the limit of {MAX_LINES:,} lines")
    numbered = enumerate(io.BytesIO(data.removeprefix(codecs.BOM_UTF8)), 1)
    lines = [(number, line) for number, line in numbered if line.strip()]
    if not lines:
        raise BadInput("the file is empty")
    torn_line = lines.pop()[0] if len(lines) > 1 and _is_torn(lines[-1][1]) else None
    header_line, first = lines[0]
    with _reading(header_line, "the header"):
        header, intact, decomposed = _read_header(first.decode())
    entries = []
    for number, line in lines[1:]:
        with _reading(number, "an action"):
            entries.append((number, _read_entry(line.decode(), decomposed)))
    return Log(header, header_line, intact, entries, torn_line)


def _is_torn(line: bytes) -> bool:
    """A line that has its ending was written whole, unless it is the start of one and an editor ended it."""
    try:
        msgspec.json.decode(line.rstrip(), type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError) as error:
        return not line.endswith(b"\n") or "truncated" in str(error)
    return False


def _read_header(line: str) -> tuple[Header, bool, bool]:
    """The header, whether it matches its digest, and whether its accents were decomposed after it was written."""
    fields = _plain(line)
    if isinstance(version := fields.get("format"), int) and version != 1:
        raise BadInput(f"log format {version} is unknown; this release reads 1")
    digest = as_found = _digest(fields)
    if fields.get("digest") != as_found:
        digest = _digest(fields := _composed(fields))
    header = msgspec.convert(fields, Header)
    return header, header.digest == digest, digest != as_found


def _read_entry(line: str, decomposed: bool) -> Entry:
    """A log as written is not composed: an action that spelt a name in the other way was refused for it."""
    return msgspec.convert(_composed(_plain(line)), Entry) if decomposed else msgspec.json.decode(line, type=Entry)


def _plain(line: str) -> dict[str, Any]:
    check_json_size(line)
    return msgspec.json.decode(line, type=dict)


def _composed(value: Any) -> Any:
    """It changes lists in place, since they are the bulk of a board."""
    if isinstance(value, dict):
        return {composed(key): _composed(part) for key, part in value.items()}
    if isinstance(value, list):
        value[:] = map(_composed, value)
    return composed(value) if isinstance(value, str) else value


@contextmanager
def _reading(number: int, part: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"line {number}: {error}") from None
    except UnicodeDecodeError:
        raise BadInput(f"line {number} is not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise BadInput(f"line {number} is nested too deeply") from None
    except msgspec.DecodeError as error:
        raise BadInput(f"line {number} is not {part} of a game's log: {error!s:.300}") from None


def _digest(header: dict[str, Any]) -> str:
    """Shows a change to a part of the header that no action touches, such as a card that was never drawn."""
    return hashlib.sha256(msgspec.json.encode(header | {"digest": ""}, order="sorted")).hexdigest()
