"""Turns bytes from the network into a request."""

from array import array
from collections.abc import Callable
from itertools import accumulate
from typing import TypeVar

import msgspec

from crayonrails.messages import Rejected

T = TypeVar("T")

GREETING_BYTES = 4096
"""The limit on a first message, so that nothing large is parsed for an unknown client."""

_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_AS_STEPS = bytes.maketrans(b"[{]}", array("b", [1, 1, -1, -1]))


def read_request(data: bytes, decode: Callable[[bytes], T], nesting: int) -> T:
    if _depth_of(data) > nesting:
        raise Rejected("malformed", f"the message is nested more than {nesting} deep")
    try:
        return decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Rejected("malformed", f"not a message of this protocol: {error!s:.200}") from None


def _depth_of(data: bytes) -> int:
    structure = data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_AS_STEPS, _ALL_BUT_STRUCTURE)
    outside_strings = structure.replace(b'""', b"").split(b'"')[::2]
    return max(accumulate(array("b", b"".join(outside_strings))), default=0)
