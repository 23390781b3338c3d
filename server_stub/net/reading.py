"""Turns bytes from the network into a request."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from crayonrails.messages import Rejected

T = TypeVar("T")

GREETING_BYTES = 4096
"""Nothing large is parsed for a stranger."""

_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_SQUARED = bytes.maketrans(b"{}", b"[]")


def read_request(data: bytes, decode: Callable[[bytes], T], nesting: int) -> T:
    if _is_deeper_than(data, nesting):
        raise Rejected("malformed", f"the message is nested more than {nesting} deep")
    try:
        return decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Rejected("malformed", f"not a message of this protocol: {error!s:.200}") from None


def _is_deeper_than(data: bytes, depth: int) -> bool:
    structure = data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_SQUARED, _ALL_BUT_STRUCTURE)
    brackets = b"".join(structure.replace(b'""', b"").split(b'"')[::2])  # Leaves out the strings.
    for _ in range(depth):
        brackets = brackets.replace(b"[]", b"")  # Peels off the innermost level.
    return b"[]" in brackets or b"[" * (depth + 1) in brackets
