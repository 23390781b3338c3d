"""Runs a copy of the game with node, and reads what `survey.cjs` reports of it."""

import shutil
import subprocess
from importlib.resources import as_file, files
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from crayonrails.boardfile import Size
from crayonrails.errors import BadInput
from crayonrails.eurorails.messages import Demand
from crayonrails.system.console import note

_SOURCES = ("server.js", "shared/game-logic.js")
_PATIENCE_SECONDS = 120


class _Part(Struct, frozen=True, rename="camel"):
    pass


class Link(_Part, frozen=True):
    to: int
    price: int
    rivers: list[str]


class Milepost(_Part, frozen=True):
    x: float
    y: float
    terrain: Literal["clear", "mountain", "alpine"]
    coast_distance: int
    links: list[Link]


class City(_Part, frozen=True):
    name: str
    at: int
    size: Size
    goods: tuple[str, ...]


class Ferry(_Part, frozen=True):
    name: str
    from_id: int
    to_id: int
    cost: int


class Card(_Part, frozen=True):
    demands: tuple[Demand, Demand, Demand]


class Event(_Part, frozen=True):
    title: str
    type: str
    closes_ferries: bool
    effect: str = ""
    radius: int = 0
    river: str = ""
    zone: tuple[int, ...] = ()
    blocked_terrain: tuple[Literal["mountain", "alpine"], ...] = ()


class Survey(_Part, frozen=True):
    """Mileposts are named by their place in `mileposts`."""

    mileposts: list[Milepost]
    cities: list[City]
    chips: dict[str, int]
    ferries: list[Ferry]
    cards: list[Card]
    events: list[Event]


def survey(folder: Path) -> Survey:
    for name in _SOURCES:
        if not (folder / name).is_file():
            raise BadInput(f"this is no copy of the Eurorails game: it has no {name}")
    node = shutil.which("node")
    if node is None:
        raise BadInput("the game works its board out in JavaScript, and node is not installed")
    note(f"running {' and '.join(_SOURCES)} of {folder} with node")
    with as_file(files("maps.eurorails") / "survey.cjs") as script:
        try:
            command = [node, str(script), str(folder.absolute())]
            run = subprocess.run(command, capture_output=True, timeout=_PATIENCE_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            raise BadInput(f"node did not finish in {_PATIENCE_SECONDS} s") from None
    if run.returncode:
        lines = run.stderr.decode(errors="replace").splitlines()
        cause = next((line for line in lines if "Error: " in line), f"status {run.returncode}")
        raise BadInput(f"node could not run this copy of the game: {cause.strip()[:200]}")
    return msgspec.json.decode(run.stdout, type=Survey)
