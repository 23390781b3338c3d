"""What all connections share."""

from collections.abc import Callable
from typing import NamedTuple

from crayonrails.messages import Limits, Rejected
from crayonrails.system.threads import ThreadPool
from server_stub.admission import Share
from server_stub.lobby import Lobby
from server_stub.outbox import Peer
from server_stub.plans import Planner
from server_stub.storage.archive import Archive, unknown_game


class Services(NamedTuple):
    """Slow planning and advice have threads of their own, so that they never delay a player's question."""

    limits: Limits
    key: str
    lobby: Lobby
    planner: Planner
    archive: Archive | None
    planners: ThreadPool
    chores: ThreadPool
    advisers: ThreadPool
    awaiting_advice: set[Peer]
    share_of: Callable[[str], Share]

    def archive_for(self, game: str) -> Archive:
        """Where a game is kept once it has ended."""
        if game in self.lobby.rooms:
            raise Rejected("bad_request", f"game {game} has not ended")
        if self.archive is None:
            raise unknown_game(game)
        return self.archive
