"""A profile: a TOML file that makes a bot from named parts."""

from functools import partial
from pathlib import Path
from typing import Any, get_args

import msgspec

from agent.bots.stock import Swift
from agent.htn.planning_bot import PlanningBot
from agent.parts.part import SEAMS, Part
from crayonrails import BadInput, Bot
from crayonrails.names import Names
from crayonrails.plugins import plugins
from crayonrails.system.files import located, read_toml

MAX_PARTS_A_SEAM = 12


def profile_bot(path: Path) -> type[Bot]:
    """The service `profile`. A seam that the file leaves out has the parts of `swift`."""
    document = read_toml(path)
    with located(path):
        keys = Names("key", [*SEAMS, *plugins("part").installed])
        tables = keys.resolve_keys(document)
        listed = {seam: _part_names(seam, tables.pop(seam, None)) for seam in SEAMS}
        names = [name for seam in SEAMS for name in listed[seam]]
        if unused := tables.keys() - set(names):
            raise BadInput(f"[{min(unused)}] sets a part that no seam lists")
        parts = {name: _part(name, tables.get(name, {}), path.parent) for name in names}
        _check_fit(listed, parts)
        for name, part in parts.items():
            with located(name):
                part.warm_up()
    return type(path.stem, (PlanningBot,), {"parts": tuple(parts.values())})


def _part_names(seam: str, written: object) -> list[str]:
    installed = plugins("part")
    if written is None:
        stock = [type(part) for part in Swift.parts if part.seam == seam]
        return [installed.name_of(kind) for kind in stock]
    typed = [written] if isinstance(written, str) else written
    if not isinstance(typed, list) or not all(isinstance(name, str) for name in typed):
        raise BadInput(f"{seam} is a part's name or a list of names")
    if len(typed) > MAX_PARTS_A_SEAM:
        raise BadInput(f"{seam} lists more than the limit of {MAX_PARTS_A_SEAM} parts")
    with located(seam):
        names = [installed.names.resolve(name) for name in typed]
        Names("part", names)
        for name in names:
            if (own := installed.load(name).seam) != seam:
                raise BadInput(f"{name} belongs under {own}")
    return names


def _part(name: str, table: object, folder: Path) -> Part:
    kind: type[Part] = plugins("part").load(name)
    with located(f"[{name}]"):
        if not isinstance(table, dict):
            raise BadInput("a part's settings are a table")
        if table and not kind.__struct_fields__:
            raise BadInput("this part has no settings")
        return msgspec.convert(_as_declared(table, kind), kind, dec_hook=partial(_path_from, folder))


def _as_declared(table: dict[str, Any], kind: type[msgspec.Struct]) -> dict[str, Any]:
    """With each key in its field's own spelling, in nested settings too."""
    settings = Names("setting", kind.__struct_fields__).resolve_keys(table)
    for field in msgspec.structs.fields(kind):
        nested = (each for each in get_args(field.type) or [field.type] if hasattr(each, "__struct_fields__"))
        if isinstance(settings.get(field.name), dict) and (inner := next(nested, None)):
            settings[field.name] = _as_declared(settings[field.name], inner)
    return settings


def _path_from(folder: Path, kind: type, value: Any) -> Path:
    if kind is not Path or not isinstance(value, str):
        raise TypeError("Expected a path in quotes")
    return folder / Path(value.strip()).expanduser()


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
                raise BadInput(f"{name} needs {plugins('part').name_of(needed)} under {needed.seam}")
