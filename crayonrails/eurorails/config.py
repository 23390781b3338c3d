"""Which server and room to play in. The options are checked before any connection is made."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from crayonrails.board import Board
from crayonrails.errors import BadInput
from crayonrails.eurorails import BOARD_NAME, SCHEME
from crayonrails.loader.load import load_board
from crayonrails.names import Names
from crayonrails.rules import parse_overrides

DEFAULT_PORT = 3000

_BOTS = Names("Eurorails bot", ("easy", "hard", "brutal"))
_SETTINGS = {"cash_to_win": "winCashThreshold", "majors_to_win": "winMajorCitiesRequired"}
_CLIENT_RULE = "turn_limit"
"""The server has no turn limit, so the adapter enforces it."""
_MIN_PLAYERS = 2


class RoomConfig(NamedTuple):
    """The room to join, or the room to open if `code` is None."""

    host_and_port: str
    board: Board
    code: str | None
    password: str
    players: int
    bots: tuple[str, ...]
    settings: dict[str, Any]

    @classmethod
    def checked(
        cls,
        url: str,
        board_name: str | None,
        code: str | None = None,
        password: str = "",
        players: int | None = None,
        bots: Sequence[str] = (),
        rule_settings: Sequence[str] = (),
    ) -> "RoomConfig":
        host_and_port, code_in_url = _split(url)
        if code and code_in_url:
            raise BadInput("name the room once, in the address or with --game")
        code = (code or code_in_url).strip() or None
        rules = parse_overrides(rule_settings)
        if fixed := sorted(rules.keys() - {*_SETTINGS, _CLIENT_RULE}):
            raise BadInput(
                f"on a Eurorails server --rule sets {', '.join(_SETTINGS)} or {_CLIENT_RULE}, not {fixed[0]}"
            )
        settings = {name: rules[key] for key, name in _SETTINGS.items() if key in rules}
        if code and (players or bots or settings):
            raise BadInput("a room's code joins a room that is set up: leave out --against, --players and the goal")
        if players is not None and players < _MIN_PLAYERS:
            raise BadInput(f"a Eurorails game has at least {_MIN_PLAYERS} players")
        board = load_board(board_name, rules) if board_name else None
        if board is None or board.name != BOARD_NAME:
            raise BadInput(
                "a Eurorails server needs its own board as --map FILE; "
                "make it with `crayonrails map --import-eurorails FOLDER --out FILE`"
            )
        seats = players or max(len(bots) + 1, _MIN_PLAYERS)
        return cls(host_and_port, board, code, password, seats, tuple(map(_BOTS.resolve, bots)), settings)


def _split(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.strip())
        host, code = parts.hostname or "", parts.path.strip("/")
        port = DEFAULT_PORT if parts.port is None else parts.port
        if not host.encode("idna") or "@" in parts.netloc or parts.query or "/" in code:
            raise ValueError
    except ValueError:
        raise BadInput(f"{url!r} is not a server's address; write it as {SCHEME}://HOST:PORT[/ROOM]") from None
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}", code
