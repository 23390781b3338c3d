"""Reads users' files, with errors that name the place."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from crayonrails.errors import BadInput

MAX_FILE_BYTES = 64 * 2**20
MAX_JSON_VALUES = 10_000_000
"""A board with every count at its limit, and a crossing on every edge, has under nine million."""
_WAIT_FOR_WRITER_SECONDS = 1.0
_RETRY_SECONDS = 0.02
_WINDOWS = sys.platform == "win32"

T = TypeVar("T")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Re-raises any bad input or file error from the block as a `BadInput` whose message starts with `place`."""
    try:
        yield
    except (BadInput, msgspec.DecodeError) as error:
        raise BadInput(f"{place}: {error}") from None
    except OSError as error:
        raise BadInput(f"{place}: {error.strerror or error}") from None


def user_path(text: str | Path) -> Path:
    """Expands `~`. `Path.expanduser` would raise for a name such as `~board.json`, which names no user."""
    return Path(os.path.expanduser(str(text).strip()))  # noqa: PTH111


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with located(path), retry_if_locked(lambda: path.open("rb"), _WAIT_FOR_WRITER_SECONDS) as file:
        # A pipe has no size, so what was read is counted too.
        if os.fstat(file.fileno()).st_size > limit or len(data := file.read(limit + 1)) > limit:
            size = f"{limit // 2**20} MiB" if limit >= 2**20 else f"{limit // 2**10} KiB"
            raise BadInput(f"the file is larger than the limit of {size}")
        return data


def to_text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"line {line} is not UTF-8 text; save the file as UTF-8") from None


def read_json(path: Path, shape: type[T], limit: int = MAX_FILE_BYTES) -> T:
    data = read_bytes(path, limit)
    with located(path):
        return parse_json(to_text(data), shape)


def check_json_size(text: str) -> None:
    """Limits memory, of which two bytes of JSON can take a hundred. One of `[{,:` precedes each key and value."""
    if sum(map(text.count, "[{,:")) > MAX_JSON_VALUES:
        raise BadInput(f"the JSON holds more than the limit of {MAX_JSON_VALUES:,} keys and values")


def parse_json(text: str, shape: type[T], parse_float: Callable[[str], float] = float) -> T:
    """Reads JSON that a person may have edited: a syntax error has a line, and a repeated key is an error."""
    check_json_size(text)
    try:
        return msgspec.convert(json.loads(text, object_pairs_hook=_reject_duplicates, parse_float=parse_float), shape)
    except json.JSONDecodeError as error:
        raise BadInput(f"not JSON at line {error.lineno}, column {error.colno}: {_syntax_hint(error)}") from None
    except RecursionError:
        raise BadInput("the JSON is nested too deeply") from None
    except (msgspec.ValidationError, ValueError) as error:
        raise BadInput(str(error)) from None


def _syntax_hint(error: json.JSONDecodeError) -> str:
    """Explains a trailing comma or a comment, the two commonest errors, which the library's message does not."""
    before, at = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 1]
    if before == "," and at in ("]", "}"):
        return f"remove the comma before this {at}"
    return "JSON has no comments" if at in ("/", "#") else error.msg


def _reject_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields:
            raise BadInput(f"the key {key!r} appears twice in one object")
        fields[key] = value
    return fields


def retry_if_locked(operation: Callable[[], T], seconds: float) -> T:
    """Windows refuses to replace an open file, or to open one that is being replaced, so retry for `seconds`."""
    for _ in range(round(seconds / _RETRY_SECONDS) if _WINDOWS else 0):
        try:
            return operation()
        except PermissionError:
            time.sleep(_RETRY_SECONDS)
    return operation()
