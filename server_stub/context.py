"""What all of a server's connections share."""

from collections.abc import Callable
from typing import NamedTuple

from crayonrails.messages import Limits, Rejected
from crayonrails.system.threads import ThreadPool
from server_stub.admission import ClientQuota
from server_stub.game_config import SetupResolver
from server_stub.lobby import Lobby
from server_stub.room import Peer
from server_stub.storage.archive import Archive, unknown_game


class ServerContext(NamedTuple):
    """Setups and analysis are slow, so each has its own threads and never delays a player's query."""

    limits: Limits
    key: str
    lobby: Lobby
    resolver: SetupResolver
    archive: Archive | None
    setup_pool: ThreadPool
    query_pool: ThreadPool
    analysis_pool: ThreadPool
    awaiting_analysis: set[Peer]
    quota_of: Callable[[str], ClientQuota]

    def archive_for(self, game: str) -> Archive:
        """The archive in which to look for a finished game. Raises `Rejected` if the game is still open."""
        if game in self.lobby.rooms:
            raise Rejected("bad_request", f"game {game} has not ended")
        if self.archive is None:
            raise unknown_game(game)
        return self.archive
