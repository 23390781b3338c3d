"""Short names for large values, by which two processes or two runs tell whether theirs are the same."""

import hashlib

import msgspec


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()
