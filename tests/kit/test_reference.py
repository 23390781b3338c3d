"""docs/reference.md lists exactly the public names, with their fields, methods and arguments.

A heading gives the path of a module or a class, and the first column of its table gives names in it. A struct's fields
may be left to another page, by a link in a line or a paragraph that has the word "fields".
"""

import ast
import inspect
import re
import textwrap
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args

import pytest

import crayonrails
from crayonrails import View, arena, env, load_board
from crayonrails.boardfile import EventCard
from crayonrails.bot import Budget
from crayonrails.events import Event
from crayonrails.position import ActiveEvent
from crayonrails.reasons import Reasons, Weighed
from crayonrails.referee.game import Game, new_deck
from tests.kit.reachable import reachable

DOCS = Path(__file__).parents[2] / "docs"
PACKAGES = ("crayonrails", "agent", "maps")
SECTIONS = re.findall(r"^### `([\w.]+)`\n(.*?)(?=^#|\Z)", (DOCS / "reference.md").read_text("utf-8"), re.M | re.S)


def listed(text):
    """Each name in the first column, with its arguments in brackets if they are shown."""
    cells = " ".join(re.findall(r"^\| (.*?) \|", text, re.M))
    return re.findall(r"`([\w.]+)(\([^`]*\))?`", cells)


def linked_words(text):
    words = set()
    for passage in re.split(r"\n\n|\n(?=\|)", text):
        for page, anchor in re.findall(r"\]\((\S+\.md)#(\S+)\)", passage) if "fields" in passage else ():
            heading = anchor.replace("-", ".")
            section = re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", (DOCS / page).read_text("utf-8"), re.M | re.S | re.I)
            words.update(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", section[1]))))
    return words


def is_ours(value):
    return inspect.isclass(value) and value.__module__.partition(".")[0] in PACKAGES


def fields(cls):
    return set(getattr(cls, "__struct_fields__", getattr(cls, "_fields", ())))


def members(cls):
    """The public names that the class and its bases in this project define, on the class or on `self`."""
    names = fields(cls)
    for base in filter(is_ours, cls.__mro__):
        source = ast.parse(textwrap.dedent(inspect.getsource(base)))
        stores = [node for node in ast.walk(source) if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store]
        names |= {node.attr for node in stores if ast.unparse(node.value) == "self"}
        names |= {*vars(base), *inspect.get_annotations(base)}
    return {name for name in names if not name.startswith("_")}


def entries():
    """Each object that the page names, with its section's text and its arguments as shown."""
    for path, text in SECTIONS:
        yield (owner := resolve_name(path)), text, ""
        for name, arguments in () if inspect.isclass(owner) else listed(text):
            yield resolve_name(f"{path}.{name}"), text, arguments


def public_objects():
    yield from (getattr(package, name) for package in (crayonrails, arena, env) for name in package.__all__)
    yield from (Budget, Reasons, Weighed, ActiveEvent, *get_args(Event), *get_args(EventCard))
    board = load_board()
    game = Game(board, 2, new_deck(board, seed=1))
    types = set(map(type, reachable(View(board, game.position, game.track, 0))))
    yield from (cls for cls in types if is_ours(cls) and not issubclass(cls, dict | list))
    for page in DOCS.rglob("*.md"):
        for module, names in re.findall(r"^from ([\w.]+) import (.+)", page.read_text("utf-8"), re.M):
            if module.partition(".")[0] in PACKAGES:
                yield from (resolve_name(f"{module}:{name}") for name in names.split(", "))


def test_every_public_name_is_listed():
    documented = [value for value, _, _ in entries()]
    assert [value for value in public_objects() if value not in documented] == []


def test_every_member_of_a_listed_class_is_listed():
    shown = {}
    for value, text, arguments in entries():
        if is_ours(value):
            names = shown.setdefault(value, set())
            names |= fields(value) & {*re.findall(r"\w+", arguments), *linked_words(text)}
            names |= fields(value) & set(re.findall(r"fields are `(\w+)`", text))
    for path, text in SECTIONS:
        shown.get(resolve_name(path), set()).update(name for name, _ in listed(text))
    missing = {cls: members(cls).difference(*(shown.get(base, ()) for base in cls.__mro__)) for cls in shown}
    assert {cls.__name__: names for cls, names in missing.items() if names} == {}


@pytest.mark.parametrize(("path", "text"), SECTIONS, ids=[path for path, _ in SECTIONS])
def test_every_listed_name_exists_with_the_arguments_shown(path, text):
    owner = resolve_name(path)
    for name, arguments in listed(text):
        if inspect.isclass(owner):
            assert name in members(owner)
        if arguments:
            namespace = {}
            exec(f"def shown{arguments}: ...", namespace)
            shown = inspect.signature(namespace["shown"]).parameters.values()
            real = [
                p for p in inspect.signature(resolve_name(f"{path}.{name}")).parameters.values() if p.name != "self"
            ]
            assert [(p.name, p.kind) for p in shown] == [(p.name, p.kind) for p in real], name
            assert all(a.default in (a.empty, b.default) for a, b in zip(shown, real, strict=True)), name
