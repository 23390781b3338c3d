"""SHA-256 digests, by which two processes or two runs tell whether they have the same values, files and code."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

import msgspec


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()


@lru_cache(maxsize=4096)
def file_digest(path: Path, *version: int) -> str:
    """The file is read again only for another `version`."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_digest(root: Path) -> str:
    """Covers a package's folder or one module. It is cached, since a process keeps the code that it has imported."""
    files = root.rglob("*.py") if root.is_dir() else [root]
    return digest({file.relative_to(root).as_posix(): file_digest(file) for file in files if file.is_file()})
