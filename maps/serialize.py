"""Board and deck files as text, with one terrain row, city or card to a line."""

from collections.abc import Iterable, Mapping

import msgspec

from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN, NO_MILEPOST, BoardFile, DeckCard
from crayonrails.hexgrid import Milepost

TERRAIN_NAMES = {CLEAR: "clear", MOUNTAIN: "mountain", ALPINE: "alpine"}


def terrain_rows(terrain: Mapping[Milepost, str], cols: int, rows: int) -> tuple[str, ...]:
    return tuple("".join(terrain.get((col, row), NO_MILEPOST) for col in range(cols)) for row in range(rows))


def board_text(file: BoardFile) -> str:
    entries = (
        f'  "{key}": {_listed(value, "  ") if isinstance(value, tuple) and value else _one_line(value)}'
        for key, value in msgspec.structs.asdict(file).items()
    )
    return "{\n" + ",\n".join(entries) + "\n}\n"


def deck_text(cards: Iterable[DeckCard]) -> str:
    return _listed(cards, "") + "\n"


def _listed(items: Iterable[object], indent: str) -> str:
    lines = ",\n".join(f"{indent}  {_one_line(item)}" for item in items)
    return f"[\n{lines}\n{indent}]"


def _one_line(value: object) -> str:
    return msgspec.json.encode(value).decode()
