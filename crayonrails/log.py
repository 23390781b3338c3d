"""A game's log (format 1): a header line, then one line for each action with its events."""

import codecs
import hashlib
import io
import operator
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Protocol, overload

import msgspec
from msgspec import Meta, Struct

from crayonrails.actions import Action
from crayonrails.board import Board
from crayonrails.boardfile import BoardFile, DeckCard
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Event
from crayonrails.names import composed
from crayonrails.reasons import Reasons
from crayonrails.system.files import check_json_size, located, read_bytes

MAX_LOG_BYTES = 512 * 2**20
"""Enough for a header and six seats' actions and reasons at their limits, so that every log written can be read."""
MAX_LINES = 5_000_000
"""No action's line is shorter than 90 bytes, so six seats cannot write this many."""
MAX_LINE_BYTES = 80 * 2**20
MAX_BYTES_PER_SEAT = 64 * 2**20
"""A player forfeits when its lines, without their reasons, reach this size."""
MAX_REASONS_BYTES = 8192
"""The limit for one action, as compact JSON."""
MAX_REASONS_BYTES_PER_SEAT = 4 * 2**20

_Label = Annotated[str, Meta(max_length=200)]


class Seat(Struct, frozen=True):
    name: _Label
    bot: _Label


class Header(Struct, frozen=True, forbid_unknown_fields=True):
    """A log's first line. It reveals neither the seed nor the deck's order: a deck file's `cards` are sorted."""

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
    """One action. `hints` counts the server's hints to this seat since its last action."""

    seat: int
    action: Action
    events: list[Event]
    refused: Refused | None = None
    reasons: Reasons | None = None
    hints: Annotated[int, Meta(ge=0)] = 0


class LogSink(Protocol):
    """Where a log is written, such as a text file. Each `write` is one whole line."""

    def write(self, line: str, /) -> object: ...
    def flush(self) -> object: ...


class Log(NamedTuple):
    """`entries` are paired with their line numbers. `intact` says whether the header matches its digest."""

    header: Header
    header_line: int
    intact: bool
    entries: Sequence[tuple[int, Entry]]
    torn_line: int | None = None
    """The number of a last line that was cut short."""


class _LazyEntries(Sequence[tuple[int, Entry]]):
    """Keeps a log's text and decodes each line on demand, since decoded lines take six times the memory."""

    def __init__(self, data: bytes, decomposed: bool) -> None:
        self._data, self._decomposed = data, decomposed
        self._numbers, self._starts = array("I"), array("I")

    def add(self, number: int, start: int) -> None:
        """Raises `BadInput` unless the line that begins at `start` is an action."""
        with _reading(number, "an action"):
            self._entry_at(start)
        self._numbers.append(number)
        self._starts.append(start)

    def __len__(self) -> int:
        return len(self._starts)

    @overload
    def __getitem__(self, index: int) -> tuple[int, Entry]: ...
    @overload
    def __getitem__(self, index: slice) -> "_LazyEntries": ...
    def __getitem__(self, index: int | slice) -> "tuple[int, Entry] | _LazyEntries":
        if isinstance(index, slice):
            part = _LazyEntries(self._data, self._decomposed)
            part._numbers, part._starts = self._numbers[index], self._starts[index]
            return part
        return self._numbers[index], self._entry_at(self._starts[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(operator.eq, self, other))

    def _entry_at(self, start: int) -> Entry:
        return _read_entry(_line_at(self._data, start), self._decomposed)


def make_header(board: Board, seats: Sequence[Seat], stacked: Sequence[DeckCard] | None, deal: list[Event]) -> Header:
    cards = None if stacked is None else tuple(sorted(stacked, key=msgspec.json.encode))
    header = Header(1, board.file, msgspec.to_builtins(board.rules), tuple(seats), cards, deal)
    return msgspec.structs.replace(header, digest=_digest(msgspec.to_builtins(header)))


def write_line(file: LogSink, line: Header | Entry) -> None:
    """Raises `BadInput` for a header that could not be read back."""
    data = msgspec.json.encode(line) + b"\n"
    if isinstance(line, Header):
        with located("the board and the deck do not fit in a log"):
            check_json_size(_line_at(data, 0))
    file.write(data.decode())
    file.flush()


def read_log(path: Path) -> Log:
    """A last line that was cut short is left out, so the log reads as an unfinished game."""
    data = read_bytes(path, MAX_LOG_BYTES)
    with located(path):
        return parse_log(data)


def parse_log(data: bytes) -> Log:
    if data.count(b"\n", 0, -1) >= MAX_LINES:
        raise BadInput(f"the log has more than the limit of {MAX_LINES:,} lines")
    lines = _line_starts(data)
    if (first := next(lines, None)) is None:
        raise BadInput("the file is empty")
    header_line, start = first
    with _reading(header_line, "the header"):
        header, intact, decomposed = _read_header(_line_at(data, start))
    entries, torn_line = _LazyEntries(data, decomposed), None
    for number, start in lines:
        try:
            entries.add(number, start)
        except BadInput:
            if next(lines, None) or not _is_torn(data[start:]):
                raise
            torn_line = number
    return Log(header, header_line, intact, entries, torn_line)


def _line_starts(data: bytes) -> Iterator[tuple[int, int]]:
    """The number and the offset of each line that is not blank."""
    file = io.BytesIO(data)
    start = file.seek(len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0)
    for number, line in enumerate(file, 1):
        if not line.isspace():
            yield number, start
        start += len(line)


def _line_at(data: bytes, start: int) -> str:
    end = data.find(b"\n", start) + 1 or len(data)
    if end - start > MAX_LINE_BYTES:
        raise BadInput(f"the line is longer than the limit of {MAX_LINE_BYTES // 2**20} MiB")
    return data[start:end].decode()


def _is_torn(line: bytes) -> bool:
    """Whether a last line was cut short. An editor may have added a line ending after the cut."""
    try:
        msgspec.json.decode(line.rstrip(), type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError) as error:
        return b"\n" not in line or "truncated" in str(error)
    return False


def _read_header(line: str) -> tuple[Header, bool, bool]:
    """The header, whether it matches its digest, and whether its accents were decomposed after it was written."""
    fields = _decode_object(line)
    if isinstance(version := fields.get("format"), int) and version != 1:
        raise BadInput(f"log format {version} is unknown; this release reads 1")
    digest = as_found = _digest(fields)
    if fields.get("digest") != as_found:
        digest = _digest(fields := _composed(fields))
    header = msgspec.convert(fields, Header)
    return header, header.digest == digest, digest != as_found


def _read_entry(line: str, decomposed: bool) -> Entry:
    """Composes accents only if the whole log was decomposed, since an action may have been refused for them."""
    return (
        msgspec.convert(_composed(_decode_object(line)), Entry) if decomposed else msgspec.json.decode(line, type=Entry)
    )


def _decode_object(line: str) -> dict[str, Any]:
    check_json_size(line)
    return msgspec.json.decode(line, type=dict)


def _composed(value: Any) -> Any:
    """Composes the accents in a JSON value. Lists are changed in place, since they are the bulk of a board."""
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
    """Reveals a change to a part of the header that no action touches, such as a card that was never drawn."""
    return hashlib.sha256(msgspec.json.encode(header | {"digest": ""}, order="sorted")).hexdigest()
