"""Stores an uploaded game once the referee has replayed it. This is slow, so keep it off the event loop."""

import hashlib

import msgspec

from agent.papers.neural.service.messages import ServiceLimits
from crayonrails.boardfile import NO_MILEPOST
from crayonrails.errors import BadInput
from crayonrails.log import Log, parse_log
from crayonrails.messages import Rejected
from crayonrails.replay import Replay
from server_stub.weights.store import WeightsStore


def admit(store: WeightsStore, limits: ServiceLimits, user: str, text: str) -> bool:
    """Returns whether the game is new. An unusable game raises `Rejected`, and is not stored."""
    data = text.encode()
    try:
        log = parse_log(data)
        _check_size(log, limits)
        fingerprint = _fingerprint(log)
        is_new = not store.has_game(fingerprint)
        if is_new and len(store.games(user)) >= limits.games_a_user:
            raise Rejected("quota", f"a user may upload at most {limits.games_a_user:,} games")
        _check_game(log)
    except BadInput as error:
        raise Rejected("bad_game", f"{error!s:.400}") from None
    return is_new and store.add_game(user, fingerprint, data)


def _check_size(log: Log, limits: ServiceLimits) -> None:
    board = log.header.board
    mileposts = sum(len(row) - row.count(NO_MILEPOST) for row in board.terrain)
    for what, count, limit in (
        ("actions", len(log.entries), limits.actions_a_game),
        ("mileposts", mileposts, limits.mileposts_a_board),
        ("cities", len(board.cities), limits.cities_a_board),
    ):
        if count > limit:
            raise BadInput(f"the game has {count:,} {what}, and this service takes at most {limit:,}")


def _check_game(log: Log) -> None:
    replay = Replay(log)
    replay.check_header()
    ending = replay.finish().ending
    if ending is None:
        raise BadInput("the game is not finished")
    if ending != "goal":
        raise BadInput(f"nobody met the goal: the game ended by {ending.replace('_', ' ')}")


def _fingerprint(log: Log) -> str:
    """Covers only the events, so that other names, spacing, reasons or refusals do not make a new game."""
    happened = [event for _, entry in log.entries for event in entry.events]
    return hashlib.sha256(msgspec.json.encode((log.header.deal, happened))).hexdigest()[:32]
