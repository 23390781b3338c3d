"""A game's log (format 1): a header line, then one line for each action with its events."""

import codecs
import hashlib
import io
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TextIO

import msgspec
from msgspec import Meta, Struct

from crayonrails.actions import Action
from crayonrails.board import Board
from crayonrails.boardfile import MAX_SIDE, BoardFile, DeckCard
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Event
from crayonrails.showing.reasons import Reasons
from crayonrails.system.files import located, read_bytes

MAX_LINES = 500_000
MAX_LINE_BYTES = 16 * 2**20
MAX_REASONS_BYTES = 8192
"""For one action, as compact JSON."""
MAX_REASONS_BYTES_A_SEAT = 4 * 2**20
_MAX_DEPTH = 20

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
    lines = _numbered_lines(data)
    if not lines:
        raise BadInput("the file is empty")
    torn_line = lines.pop()[0] if len(lines) > 1 and _is_torn(lines[-1][1]) else None
    header_line, first = lines[0]
    header, intact = _read_header(header_line, first)
    entries = [(number, _decode(number, line, Entry)) for number, line in lines[1:]]
    return Log(header, header_line, intact, entries, torn_line)


def _numbered_lines(data: bytes) -> list[tuple[int, bytes]]:
    """Those that are not blank, each with its line ending."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BadInput("line 1 is not UTF-8 text; save the file as UTF-8")
    lines = []
    for number, line in enumerate(io.BytesIO(data.removeprefix(codecs.BOM_UTF8)), 1):
        if number > MAX_LINES:
            raise BadInput(f"the log has more than the limit of {MAX_LINES:,} lines")
        if len(line) > MAX_LINE_BYTES:
            raise BadInput(f"line {number} is longer than the limit of {MAX_LINE_BYTES // 2**20} MiB")
        if line.strip():
            lines.append((number, line))
    return lines


def _is_torn(line: bytes) -> bool:
    """A line that has its ending was written whole, unless it is the start of one and an editor ended it."""
    try:
        msgspec.json.decode(line.rstrip(), type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError) as error:
        return not line.endswith(b"\n") or "truncated" in str(error)
    return False


def _read_header(number: int, line: bytes) -> tuple[Header, bool]:
    """The header, and whether it matches its digest."""
    fields = _decode(number, line, dict)
    if isinstance(version := fields.get("format"), int) and version != 1:
        raise BadInput(f"line {number}: log format {version} is unknown; this release reads 1")
    with located(f"line {number}"):
        _check_size(fields, _MAX_DEPTH)
    header = _decode(number, line, Header)
    return header, header.digest == _digest(fields)


def _check_size(value: object, depth_left: int) -> None:
    """Normalising a name can take time that grows with the square of its length."""
    if isinstance(value, str) and len(value) > MAX_SIDE:
        raise BadInput(f"the header holds a text longer than the limit of {MAX_SIDE:,} characters")
    if isinstance(value, dict | list):
        if not depth_left:
            raise BadInput("the header is nested too deeply")
        for part in chain(value, value.values()) if isinstance(value, dict) else value:
            _check_size(part, depth_left - 1)


def _decode(number: int, line: bytes, shape: type) -> Any:
    try:
        return msgspec.json.decode(line.decode(), type=shape)
    except UnicodeDecodeError:
        raise BadInput(f"line {number} is not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise BadInput(f"line {number} is nested too deeply") from None
    except msgspec.DecodeError as error:
        part = "an action" if shape is Entry else "the header"
        raise BadInput(f"line {number} is not {part} of a game's log: {error!s:.300}") from None


def _digest(header: dict[str, Any]) -> str:
    """Shows a change to a part of the header that no action touches, such as a card that was never drawn."""
    return hashlib.sha256(msgspec.json.encode(header | {"digest": ""}, order="sorted")).hexdigest()
