"""Converts JSON values to a board or a deck. Values that do not fit are reported in the file's own terms."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import inspect as shapes
from msgspec.structs import replace

from crayonrails.boardfile import MAX_CARDS, BoardFile, DeckCard
from crayonrails.errors import BadInput, ErrorCollector
from crayonrails.names import MAX_NAME_LENGTH, Names, fold
from crayonrails.system.files import located, parse_json, read_bytes, to_text

_ITEM_NOUNS = {
    "cities": "city",
    "crossings": "crossing",
    "barriers": "barrier",
    "ferries": "ferry",
    "cards": "card",
    "events": "event",
    "edges": "edge",
}
_MAX_SHOWN_LENGTH = 40
_DEFAULT_CHIPS = 3


def read_document(path: Path) -> object:
    data = read_bytes(path)
    with located(path):
        return parse_json(to_text(data), object, _number)


def _number(digits: str) -> float:
    """Spreadsheets and scripts write 7 as 7.0."""
    number = float(digits)
    return int(number) if number.is_integer() else number


def as_board_file(document: object) -> BoardFile:
    """`chips` defaults to three of each good. `cards` may be missing too, since `Board` checks for them."""
    keys = set()
    if isinstance(document, dict):
        keys = set(map(fold, document))
        document = document | {key: empty for key, empty in (("cards", []), ("chips", {})) if key not in keys}
    file: BoardFile = _converted(document, BoardFile, "")
    if "chips" in keys:
        return file
    goods = {fold(good): good for city in reversed(file.cities) for good in city.goods}
    return replace(file, chips=dict.fromkeys(sorted(goods.values()), _DEFAULT_CHIPS))


def as_deck(document: object) -> list[DeckCard]:
    return list(_converted(document, Annotated[list[DeckCard], msgspec.Meta(max_length=MAX_CARDS)], "cards"))


def _converted(document: object, shape: Any, key: str) -> Any:
    try:
        return msgspec.convert(document, shape)
    except (msgspec.ValidationError, UnicodeError):
        normalizer = _Normalizer()
        normal = normalizer.read(document, shapes.type_info(shape), (), key)
    normalizer.errors.raise_any()
    return msgspec.convert(normal, shape)


class _Normalizer:
    """Corrects the spelling of keys and fixed words, and collects all other errors."""

    def __init__(self) -> None:
        self.errors = ErrorCollector()

    def read(self, value: Any, shape: shapes.Type, owner: tuple[str, ...], key: str) -> Any:
        """`value` is found under `key` in the object that `owner` describes."""
        place = ", ".join(owner)
        with self.errors.at(place):
            shape = _variant(value, shape)
            if not _fits(value, shape):
                raise BadInput(
                    f"{key or ('it' if owner else 'the file')} must be {_expected(shape)}, not {_describe(value)}"
                )
            match shape:
                case shapes.StructType():
                    return self._fields(value, shape, (*owner, key) if key else owner)
                case shapes.LiteralType(values=words) if isinstance(value, str):
                    return _word(value, words, key)
                case shapes.DictType(value_type=inner):
                    return {
                        name: self.read(each, inner, (*owner, key), _describe(name)) for name, each in value.items()
                    }
                case shapes.TupleType(item_types=inner) if not _is_milepost(shape):
                    return [self._item(each, inner[index], owner, key, index) for index, each in enumerate(value)]
                case shapes.CollectionType(item_type=inner):
                    return [self._item(each, inner, owner, key, index) for index, each in enumerate(value)]
        return value

    def _item(self, value: Any, shape: shapes.Type, owner: tuple[str, ...], key: str, index: int) -> Any:
        if key == "terrain":
            return self.read(value, shape, (key,), f"row {index}")
        if noun := "demand" if isinstance(shape, shapes.StructType) and not key else _ITEM_NOUNS.get(key):
            name = value.get("name") if isinstance(value, dict) else None
            label = repr(name[:MAX_NAME_LENGTH]) if isinstance(name, str) else index + 1
            return self.read(value, shape, (*owner, f"{noun} {label}"), "")
        return self.read(value, shape, owner, f"each of {key or 'its ends'}")

    def _fields(self, value: dict[str, Any], shape: shapes.StructType, owner: tuple[str, ...]) -> dict[str, Any]:
        place, fields = ", ".join(owner), {field.name: field for field in shape.fields}
        keys = Names("key", [*fields, *filter(None, [shape.tag_field])])
        normal, all_known = {}, True
        for typed, each in value.items():
            all_known &= typed in keys
            with self.errors.at(place):
                if (key := keys.resolve(typed)) in normal:
                    raise BadInput(f"the key {key!r} appears twice")
                normal[key] = self.read(each, fields[key].type, owner, key) if key in fields else shape.tag
        # A misspelt key is one error, although it also leaves the right one missing.
        for name, field in fields.items() if all_known else ():
            if field.required and name not in normal:
                self.errors.add(place, f"the key {name!r} is missing; it holds {_expected(field.type)}")
        return normal


def _variant(value: Any, shape: shapes.Type) -> shapes.Type:
    """If `shape` is a union, the member that `value` is meant to be."""
    if not isinstance(shape, shapes.UnionType):
        return shape
    kinds = {member.tag: member for member in shape.types if isinstance(member, shapes.StructType)}
    if not kinds:
        return next((member for member in shape.types if _fits(value, member)), shape)
    if not isinstance(value, dict):
        return shape.types[0]
    kind = next((each for key, each in value.items() if key in Names("key", ["kind"])), "")
    return kinds[_word(kind, tuple(kinds), "kind")]


def _word(value: object, words: tuple[Any, ...], key: str) -> str:
    known = Names(key, words)
    if isinstance(value, str) and value in known:
        return known.resolve(value)
    raise BadInput(f"{key} must be {_one_of(words)}, not {_describe(value)}")


def _fits(value: Any, shape: shapes.Type) -> bool:
    """Checks only the outermost type and size, except that a milepost is checked whole."""
    match shape:
        case shapes.IntType(ge=low, le=high):
            return type(value) is int and (low is None or high is None or low <= value <= high)
        case shapes.StrType(max_length=limit):
            return isinstance(value, str) and (limit is None or len(value) <= limit)
        case shapes.BoolType():
            return isinstance(value, bool)
        case shapes.LiteralType(values=words):
            return type(value) is type(words[0]) and (isinstance(value, str) or value in words)
        case shapes.StructType() | shapes.DictType():
            return isinstance(value, dict)
        case shapes.TupleType(item_types=inner):
            whole = isinstance(value, list) and len(value) == len(inner)
            return whole and (not _is_milepost(shape) or all(map(_fits, value, inner)))
        case shapes.CollectionType(max_length=limit):
            return isinstance(value, list) and (limit is None or len(value) <= limit)
    return isinstance(shape, shapes.AnyType)


def _expected(shape: shapes.Type) -> str:
    match shape:
        case shapes.IntType(ge=low, le=high):
            return "a whole number" if high is None else f"a whole number from {low} to {high:,}"
        case shapes.StrType(max_length=limit):
            return "text in quotes" if limit is None else f"text of at most {limit:,} characters"
        case shapes.BoolType():
            return "true or false"
        case shapes.LiteralType(values=words):
            return _one_of(words)
        case shapes.TupleType(item_types=inner):
            if _is_milepost(shape):
                return "a milepost, [column, row]"
            return "two mileposts, [[column, row], [column, row]]" if _is_milepost(inner[0]) else "a list of 3 demands"
        case shapes.CollectionType(max_length=limit):
            return "a list" if limit is None else f"a list of at most {limit:,}"
        case shapes.UnionType(types=members):
            return " or ".join(map(_expected, members))
    return "an object in braces"


def _is_milepost(shape: shapes.Type) -> bool:
    return isinstance(shape, shapes.TupleType) and isinstance(shape.item_types[0], shapes.IntType)


def _one_of(words: tuple[Any, ...]) -> str:
    *others, last = map(str, words)
    return f"{', '.join(others)} or {last}" if others else last


def _describe(value: object) -> str:
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list) and (len(value) > 3 or any(isinstance(each, list | dict) for each in value)):
        return f"a list of {len(value):,}"
    if isinstance(value, str) and len(value) > _MAX_SHOWN_LENGTH:
        return f"text of {len(value):,} characters"
    return json.dumps(value, ensure_ascii=False)[: 2 * _MAX_SHOWN_LENGTH]
