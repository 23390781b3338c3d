"""The numbers and switches of the rules. A board overrides the printed ones, and a game overrides its board."""

from collections.abc import Container, Iterable, Mapping
from typing import Annotated, Any, Literal, get_type_hints

import msgspec
import msgspec.inspect
from msgspec import Meta, Struct

from crayonrails.errors import BadInput
from crayonrails.names import Names, clean_name
from crayonrails.system.files import located, parse_json

MAX_PLAYERS = 6  # R3
HAND_SIZE = 3  # R4
RENT = 4  # R15
SPENDING_LIMIT = 20  # R23
MAJOR_EXITS = 2  # R27
SECTIONS_AT_A_TOWN = 3  # R29
FERRY_OWNERS = 2  # R32
UPGRADE_PRICE = 20  # R33
CROSSGRADE_PRICE = 5  # R34
TIE_RAISE = 50  # R45
LOAN_LIMIT = 20  # R51
FERRY_STEPS = 10
"""For routers: roughly the steps lost by stopping at a ferry and running a turn at half rate."""
_MAX_SPEED = 100

Money = Annotated[int, Meta(ge=0, le=100_000)]


class Train(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    loads: Annotated[int, Meta(ge=1, le=10)]
    speed: Annotated[int, Meta(ge=2, le=_MAX_SPEED)]
    upgrades: tuple[str, ...] = ()
    crossgrades: tuple[str, ...] = ()


PRINTED_TRAINS = (
    Train("Freight", 2, 9, ("Fast Freight", "Heavy Freight")),
    Train("Fast Freight", 2, 12, ("Superfreight",), ("Heavy Freight",)),
    Train("Heavy Freight", 3, 9, ("Superfreight",), ("Fast Freight",)),
    Train("Superfreight", 3, 12),
)


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """The rules in force. Players start with the first of `trains`."""

    start_cash: Money = 50
    cash_to_win: Money = 250
    majors_to_win: Annotated[int, Meta(ge=0, le=2000)] = 0
    major_city_radius: Annotated[int, Meta(ge=0, le=1)] = 1
    city_limits: bool = True
    right_of_access: Literal["path", "section"] = "path"
    reverse_anywhere: bool = False
    open_hands: bool = True
    half_rate_rounding: Literal["up", "down"] = "up"
    snake_opening: bool = True
    ferry_rental: bool = True
    ferry_step: bool = False
    events: bool = True
    turn_limit: Annotated[int, Meta(ge=1, le=10_000)] = 300
    trains: Annotated[tuple[Train, ...], Meta(min_length=1, max_length=20)] = PRINTED_TRAINS
    fast_game: bool = False
    borrowing: bool = False
    backtracking: bool = False
    sudden_death: bool = False
    honeymoon: bool = False

    @property
    def opening_rounds(self) -> int:
        return 3 if self.fast_game else 2

    def places_in(self, size: str) -> int:
        """How many players' track a small or a medium city admits (R29, R54)."""
        return (2 if size == "small" else 3) - self.honeymoon

    def allows_discard(self, cards_left: int) -> bool:
        """Discarding is forbidden near the end of a sudden-death game (R53)."""
        return not self.sudden_death or cards_left >= 12

    def halve(self, steps: int) -> int:
        """The steps left at half rate (R16)."""
        return (steps + (self.half_rate_rounding == "up")) // 2


_RULE_NAMES = Names("rule", Rules.__struct_fields__)
_SWITCH_WORDS = {"on": "true", "yes": "true", "off": "false", "no": "false"}


def resolve_rules(majors: int, board: Mapping[str, Any], game: Mapping[str, Any]) -> Rules:
    """The printed rules for a board with `majors` major cities, overridden by the board and then by the game."""
    overrides = checked_rules(game)
    layers = [checked_rules(board, overridden=overrides), overrides]
    values: dict[str, Any] = {"majors_to_win": max(majors - 1, 0)}
    fast = (layers[0] | layers[1]).get("fast_game") is True
    for layer in layers:
        # `fast_game` is itself a set of overrides. Keys in the same layer or a later one take precedence over it.
        if fast and layer.get("fast_game") is True and values.get("fast_game") is not True:
            values |= _fast_game(values.get("trains", PRINTED_TRAINS))
        values |= layer
    rules = Rules(**values)
    if rules.majors_to_win > majors:
        raise BadInput(f"majors_to_win is {rules.majors_to_win}, but the board has {majors} major cities")
    return msgspec.structs.replace(rules, trains=_checked_trains(rules.trains))


def checked_rules(typed: Mapping[str, Any], overridden: Container[str] = ()) -> dict[str, Any]:
    """The rules under their proper keys. Two spellings of a key must agree, unless that key is in `overridden`."""
    rules: dict[str, Any] = {}
    with located("rules"):
        for typed_key, typed_value in typed.items():
            key, value = _checked(typed_key, typed_value)
            if rules.get(key, value) != value and key not in overridden:
                raise BadInput(f"{key} is given twice with different values, the second time as {typed_key!r}")
            rules[key] = value
    return rules


def parse_overrides(settings: Iterable[str]) -> dict[str, Any]:
    """Reads `KEY=VALUE` settings, as given to `--rule`."""
    overrides: dict[str, Any] = {}
    for setting in settings:
        with located(f"--rule {setting}"):
            typed_key, equals, text = setting.partition("=")
            key = _RULE_NAMES.resolve(typed_key)
            if not equals:
                raise BadInput(f"write it as {key}=VALUE, where the value is {_allowed_values(key)}")
            word = text.strip().lower()
            typed = parse_json(text, object) if key == "trains" else _SWITCH_WORDS.get(word, word)
            value = msgspec.to_builtins(_checked(key, typed, from_text=True)[1])
            if overrides.setdefault(key, value) != value:
                raise BadInput(f"{key} is given twice with different values")
    return overrides


def _checked(typed_key: str, value: object, *, from_text: bool = False) -> tuple[str, Any]:
    """The rule's proper key, and its value converted to the type that `Rules` holds."""
    key = _RULE_NAMES.resolve(typed_key)
    try:
        return key, getattr(msgspec.convert({key: msgspec.to_builtins(value)}, Rules, strict=not from_text), key)
    except (msgspec.ValidationError, TypeError, UnicodeError, RecursionError) as error:
        detail = f" ({error})" if key == "trains" else ""
        raise BadInput(f"{key} must be {_allowed_values(key)}{detail}") from None


def _allowed_values(key: str) -> str:
    match msgspec.inspect.type_info(get_type_hints(Rules, include_extras=True)[key]):
        case msgspec.inspect.BoolType():
            return "true or false"
        case msgspec.inspect.IntType(ge=low, le=high):
            return f"a whole number from {low} to {high}"
        case msgspec.inspect.LiteralType(values=words):
            return " or ".join(sorted(map(str, words)))
    return 'a JSON list of trains, such as [{"name": "Freight", "loads": 2, "speed": 9}]'


def _fast_game(trains: Iterable[Train]) -> dict[str, Any]:
    """The overrides of R50, under which speed 9 becomes 12 and speed 12 becomes 16."""
    faster = tuple(msgspec.structs.replace(train, speed=min(train.speed * 4 // 3, _MAX_SPEED)) for train in trains)
    return {"start_cash": 70, "majors_to_win": 0, "trains": faster}


def _checked_trains(trains: tuple[Train, ...]) -> tuple[Train, ...]:
    with located("rules.trains"):
        names = Names("train", (clean_name(train.name, "train") for train in trains))
        return tuple(
            msgspec.structs.replace(
                train,
                name=names.resolve(train.name),
                upgrades=tuple(map(names.resolve, train.upgrades)),
                crossgrades=tuple(map(names.resolve, train.crossgrades)),
            )
            for train in trains
        )
