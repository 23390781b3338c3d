"""Who may log in. Each user is one file, which holds a salted scrypt hash and never the password."""

import hashlib
import hmac
import secrets
import unicodedata
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from agent.papers.neural.service.messages import MAX_PASSWORD_LENGTH
from crayonrails.errors import BadInput
from crayonrails.names import clean_name, fold
from crayonrails.system.atomic import write_atomically
from crayonrails.system.files import located, read_json

_MIN_PASSWORD_LENGTH = 10
_BLOCK_SIZE = 8


class _Scrypt(Struct, frozen=True, forbid_unknown_fields=True):
    """The costs are stored, so that a later release can raise them and still check this hash."""

    salt: bytes
    log_n: Annotated[int, Meta(ge=10, le=18)] = 15
    p: Annotated[int, Meta(ge=1, le=16)] = 3

    def of(self, password: str) -> bytes:
        typed = unicodedata.normalize("NFKC", password.strip()).encode(errors="replace")
        return hashlib.scrypt(typed, salt=self.salt, n=2**self.log_n, r=_BLOCK_SIZE, p=self.p, maxmem=2**29, dklen=32)


class _User(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    name: str
    scrypt: _Scrypt
    hash: bytes


def user_id(name: str) -> str:
    """The result is the same for all spellings of a name, and is safe in a path."""
    return hashlib.sha256(fold(name).encode(errors="replace")).hexdigest()[:24]


class Users:
    def __init__(self, store: Path) -> None:
        self._folder = store / "users"

    def add(self, name: str, password: str, replace: bool = False) -> str:
        """Returns the name as stored."""
        name, scrypt = clean_name(name, "user"), _Scrypt(secrets.token_bytes(16))
        if not _MIN_PASSWORD_LENGTH <= len(password.strip()) <= MAX_PASSWORD_LENGTH:
            raise BadInput(f"a password has {_MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters")
        data = msgspec.json.encode(_User(1, name, scrypt, scrypt.of(password)))
        if not write_atomically(self._path(name), data, replace=replace, private=True):
            raise BadInput(f"the user {name!r} exists; pass --force to give them a new password")
        return name

    def remove(self, name: str) -> None:
        if not self.knows(name):
            raise BadInput(f"{self._folder} has no user {name!r}")
        with located(self._path(name)):
            self._path(name).unlink()

    def knows(self, name: str) -> bool:
        return self._path(name).is_file()

    def admits(self, name: str, password: str) -> bool:
        """This is slow on purpose, and just as slow for an unknown name."""
        user = read_json(self._path(name), _User) if self.knows(name) else _User(1, name, _Scrypt(bytes(16)), b"")
        return hmac.compare_digest(user.scrypt.of(password), user.hash)

    def _path(self, name: str) -> Path:
        return self._folder / f"{user_id(name)}.json"
