"""The installed boards. Each function takes the text after the first colon of `--map`, which is untrusted."""

import re
from importlib.resources import files

import msgspec

from crayonrails.boardfile import BoardFile
from crayonrails.errors import BadInput

_GENERATED = re.compile(r"(?P<seed>[0-9]{1,20})(\s*:\s*(?P<cols>[0-9]{1,6})\s*[xX×]\s*(?P<rows>[0-9]{1,6}))?")


def north_america(argument: str = "") -> BoardFile:
    """North America, at the scale of the published games."""
    return _shipped("north-america", argument)


def simple(argument: str = "") -> BoardFile:
    """A 22×60 valley with one-load trains and no events."""
    return _shipped("simple", argument)


def generated(argument: str = "", *, cities: int | None = None, cards: int | None = None) -> BoardFile:
    """A new land for each seed: generated:SEED or generated:SEED:COLSxROWS."""
    from maps.generator.board import generate_board

    parts = _GENERATED.fullmatch(argument or "0")
    if not parts:
        raise BadInput(
            f"write generated:SEED or generated:SEED:COLSxROWS with whole numbers, not {'generated:' + argument[:40]!r}"
        )
    numbers = {name: int(digits) for name, digits in parts.groupdict().items() if digits}
    return generate_board(**numbers, cities=cities, cards=cards)


def _shipped(name: str, argument: str) -> BoardFile:
    if argument:
        raise BadInput(f"the board {name} takes nothing after a colon, but was given {argument[:40]!r}")
    return msgspec.json.decode((files("maps") / "boards" / f"{name}.json").read_bytes(), type=BoardFile)
