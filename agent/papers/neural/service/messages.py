"""The weights service's protocol: one JSON object to a WebSocket message, and one reply to each request."""

import hashlib
from typing import Annotated

from msgspec import Meta, Struct

from crayonrails.actions import snake_case
from crayonrails.messages import Error

PROTOCOL = 1
MAX_PASSWORD_LENGTH = 200


class ServiceLimits(Struct, frozen=True):
    message_bytes: int = 4 * 2**20
    unread_bytes: int = 4 * 2**20
    connections: int = 32
    login_seconds: float = 10
    idle_seconds: float = 60
    logins_a_second: int = 1
    """For each address."""
    login_burst: int = 20
    requests_a_second: int = 10
    """For each user."""
    request_burst: int = 100
    games_a_user: int = 1000
    actions_a_game: int = 10_000
    mileposts_a_board: int = 10_000
    cities_a_board: int = 200


class _Message(Struct, frozen=True, tag=snake_case):
    pass


class Login(_Message, frozen=True):
    """The first message on every connection."""

    protocol: int
    user: Annotated[str, Meta(max_length=400)]
    password: Annotated[str, Meta(max_length=MAX_PASSWORD_LENGTH)]


class GetWeights(_Message, frozen=True, forbid_unknown_fields=True):
    """A null `version` is the current one."""

    version: Annotated[int, Meta(ge=1, le=10**9)] | None = None


class ListVersions(_Message, frozen=True, forbid_unknown_fields=True):
    pass


class Upload(_Message, frozen=True, forbid_unknown_fields=True):
    """The text of a finished game's log."""

    log: str


Request = Login | GetWeights | ListVersions | Upload


class Trial(Struct, frozen=True):
    """A paired test of new weights against the current ones."""

    seed: int
    deals: int
    turns_saved: float
    p_value: float
    won: bool


class Version(Struct, frozen=True):
    """Weights that were trained on `games` uploads, and won `trial` against the version before."""

    number: int
    published: str
    sha256: str
    games: int = 0
    trial: Trial | None = None


class LoggedIn(_Message, frozen=True):
    limits: ServiceLimits


class Weights(_Message, frozen=True):
    """`text` is the weights file."""

    version: Version
    text: str


class Versions(_Message, frozen=True):
    """Oldest first. `games` counts the uploads."""

    versions: list[Version]
    games: int


class Uploaded(_Message, frozen=True):
    """A game that is not `new` was stored already."""

    new: bool


Reply = LoggedIn | Weights | Versions | Uploaded | Error


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
