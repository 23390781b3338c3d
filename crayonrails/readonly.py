"""An immutable dict and list, for what games and bots share. Copying one gives a plain dict or list."""

from typing import Any, NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")


def refuse_change(*_: object, **__: object) -> NoReturn:
    raise TypeError("the board is shared by all players and cannot be changed; change a copy instead")


class ReadOnlyDict(dict[K, V]):
    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = refuse_change

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return dict, (dict(self),)


class ReadOnlyList(list[V]):
    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse_change
    append = clear = extend = insert = pop = remove = reverse = sort = refuse_change

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return list, (list(self),)


def read_only(value: Any) -> Any:
    """Makes every dict and list inside `value` immutable."""
    if isinstance(value, dict):
        return ReadOnlyDict({key: read_only(part) for key, part in value.items()})
    if isinstance(value, list):
        return ReadOnlyList(map(read_only, value))
    return tuple(map(read_only, value)) if type(value) is tuple else value
