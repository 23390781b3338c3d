"""Everything that a bot can get at from a value."""


def parts(value):
    """What a program can reach from a value by public names."""
    if isinstance(value, dict):
        return [*value.keys(), *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        return list(value)
    if isinstance(value, str | int | float | None):
        return []
    names = [name for name in dir(value) if not name.startswith("_")]
    return [part for name in names if not callable(part := getattr(value, name))]


def reachable(root, skip=None):
    found, pending = {}, [root]
    while pending:
        if id(value := pending.pop()) not in found and value is not skip:
            found[id(value)] = value
            pending += parts(value)
    return list(found.values())
