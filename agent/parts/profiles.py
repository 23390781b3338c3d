"""A profile: a TOML file that makes a bot from named parts."""

import re
import tomllib
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from agent.parts.part import PARTS, SEAMS, Part
from agent.parts.planning_bot import PlanningBot
from crayonrails import BadInput, Bot
from crayonrails.bot import BotType
from crayonrails.names import Names, clean_name
from crayonrails.system.console import printable_line
from crayonrails.system.files import located, read_bytes, to_text, user_path

MAX_BYTES = 2**16
MAX_DOTS_A_LINE = 500
"""tomllib's memory grows with the square of a dotted key's length: 4 GB for one that fills the file."""
_DEFAULT_PARTS = {"router": "wary-a-star", "knowledge": ["value", "spares-by-place"], "chooser": "tours"}
"""The parts of `swift`, for a seam that the file leaves out."""


def load_profile(typed: str, folder: Path) -> BotType:
    """The `BotLoader` for names that end in `.toml`."""
    path = (folder / user_path(typed)).absolute()
    return BotType(clean_name(printable_line(path.stem), "profile"), _bot_class(path), file=path)


@cache
def _bot_class(path: Path) -> type[Bot]:
    data = read_bytes(path, MAX_BYTES)
    with located(path):
        keys = Names("key", [*SEAMS, *PARTS.installed])
        tables = keys.resolve_keys(_parse(to_text(data)))
        listed = {seam: _part_names(seam, tables.pop(seam, _DEFAULT_PARTS[seam])) for seam in SEAMS}
        names = [name for seam in SEAMS for name in listed[seam]]
        if unused := tables.keys() - set(names):
            raise BadInput(f"[{min(unused)}] sets a part that no seam lists")
        parts = {name: _part(name, tables.get(name, {}), path.parent) for name in names}
        _check_fit(listed, parts)
        for name, part in parts.items():
            with located(name):
                part.warm_up()
    return type(printable_line(path.stem), (PlanningBot,), {"parts": tuple(parts.values())})


def _parse(text: str) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > MAX_DOTS_A_LINE:
            raise BadInput(f"line {number} has more dots than the limit of {MAX_DOTS_A_LINE}")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput("the TOML is nested too deeply") from None
    except ValueError as error:
        raise BadInput(f"not TOML: {error}") from None


def _part_names(seam: str, written: object) -> list[str]:
    typed = [written] if isinstance(written, str) else written
    if not isinstance(typed, list) or not all(isinstance(name, str) for name in typed):
        raise BadInput(f"{seam} is a part's name or a list of names")
    with located(seam):
        names = [PARTS.names.resolve(name) for name in typed]
        Names("part", names)
        for name in names:
            if (own := PARTS.load(name).seam) != seam:
                raise BadInput(f"{name} belongs under {own}")
    return names


def _part(name: str, table: object, folder: Path) -> Part:
    kind = PARTS.load(name)
    with located(f"[{name}]"):
        if not isinstance(table, dict):
            raise BadInput("a part's settings are a table")
        if table and not kind.__struct_fields__:
            raise BadInput("this part has no settings")
        settings = _as_declared(table, inspect.type_info(kind), "")
        return msgspec.convert(settings, kind, dec_hook=partial(_path_from, folder))


def _as_declared(value: Any, declared: inspect.Type, setting: str) -> Any:
    """Returns `value` with each key, and each word of a fixed choice, in the part's own spelling."""
    match value, declared:
        case dict(), inspect.StructType(fields=fields):
            types = {field.encode_name: field.type for field in fields}
            settings = Names("setting", types).resolve_keys(value)
            return {key: _as_declared(each, types[key], key) for key, each in settings.items()}
        case list(), inspect.CollectionType(item_type=item):
            return [_as_declared(each, item, setting) for each in value]
        case str(), inspect.LiteralType(values=words) if value not in words:
            with located(setting):
                return Names("choice", map(str, words)).resolve(value)
        case _, inspect.UnionType(types=members):
            for member in members:
                value = _as_declared(value, member, setting)
    return value


def _path_from(folder: Path, kind: type, value: Any) -> Path:
    if kind is not Path or not isinstance(value, str):
        raise TypeError("Expected a path in quotes")
    if re.search(r"[\x00-\x1f]", written := value.strip()):
        raise ValueError(f"The path {written!r} holds a control character; write / between folders")
    return folder / user_path(written)


def _check_fit(listed: dict[str, list[str]], parts: dict[str, Part]) -> None:
    for seam in ("router", "chooser"):
        if not listed[seam]:
            raise BadInput(f"{seam} lists no part")
        first, *rest = listed[seam]
        if parts[first].layer:
            raise BadInput(f"{seam}: {first} works on top of another {seam}, which must come before it")
        if second := next((name for name in rest if not parts[name].layer), None):
            raise BadInput(f"{seam}: {first} and {second} do the same job; keep one")
    for name, part in parts.items():
        for needed in part.needs:
            if not any(isinstance(other, needed) for other in parts.values()):
                raise BadInput(f"{name} needs {PARTS.name_of(needed)} under {needed.seam}")
