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


def read_only(value: V) -> V:
    """The same value, with every dict and list inside it made immutable."""
    frozen: Any = value
    if isinstance(value, dict):
        frozen = ReadOnlyDict({key: read_only(part) for key, part in value.items()})
    elif isinstance(value, list):
        frozen = ReadOnlyList(map(read_only, value))
    elif type(value) is tuple:
        frozen = tuple(map(read_only, frozen))
    return frozen  # type: ignore[no-any-return]
