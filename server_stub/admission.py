"""Admission control: whether a new game fits on the server, and within its client's quota."""

import ipaddress
from collections.abc import Callable, Sequence
from functools import lru_cache

from crayonrails.messages import Limits, Rejected
from server_stub.game_config import GameConfig, memory_size
from server_stub.net.token_bucket import TokenBucket

_DAY_SECONDS = 24 * 3600
_ADDRESSES_REMEMBERED = 10_000


class ClientQuota:
    """What one client has used. A game counts against the client who opened it."""

    def __init__(self, limits: Limits) -> None:
        daily = limits.log_bytes_a_client
        reason = f"a client's games may write {daily:,} bytes of logs a day; try again later"
        self.log_bytes = TokenBucket(daily, daily / _DAY_SECONDS, "server_full", reason)
        self.last_decision_at = 0.0
        """When one of the server's bots last began a decision in this client's games."""


def quotas_by_address(limits: Limits) -> Callable[[str], ClientQuota]:
    """A client is an IPv4 address or an IPv6 /64. On loopback, which a proxy's users share, it is a connection."""
    quota_of_network = lru_cache(_ADDRESSES_REMEMBERED)(lambda network: ClientQuota(limits))

    def quota_of(host: str) -> ClientQuota:
        address = ipaddress.ip_address(host)
        if isinstance(address, ipaddress.IPv6Address):
            address = address.ipv4_mapped or address
        if address.is_loopback:
            return ClientQuota(limits)
        return quota_of_network(address.packed[:8])

    return quota_of


def check_quota(
    limits: Limits, quota: ClientQuota, open_games: Sequence[GameConfig], config: GameConfig | None
) -> None:
    """`open_games` are the client's. Without `config`, only the limits that apply to any game are checked."""
    quota.log_bytes.spend(0)
    if len(open_games) >= limits.games_a_client:
        raise Rejected("server_full", f"a client may have {limits.games_a_client} games open; try again when one ends")
    if config and open_games and (shortage := _memory_shortage(limits, open_games, config, fraction=0.5)):
        raise Rejected("server_full", f"this client's half of the server has no room for {shortage}; try again later")


def check_capacity(limits: Limits, open_games: Sequence[GameConfig], config: GameConfig | None) -> None:
    """Like `check_quota`, for all the server's `open_games`."""
    if len(open_games) >= limits.games:
        raise Rejected("server_full", f"the server holds its limit of {limits.games} games; try again later")
    if config and config.casual and sum(each.casual for each in open_games) >= limits.casual_games:
        raise Rejected("server_full", f"the server holds its limit of {limits.casual_games} casual games")
    if config and (shortage := _memory_shortage(limits, open_games, config, fraction=1)):
        raise Rejected("server_full", f"the server has no room for {shortage}; try again later")


def _memory_shortage(
    limits: Limits, open_games: Sequence[GameConfig], config: GameConfig, fraction: float
) -> str | None:
    configs = [config, *open_games]
    if sum(map(memory_size, {each.board for each in configs})) > fraction * limits.mileposts_in_all:
        return "another board"
    if (
        config.bots
        and sum(len(each.bots) * len(each.board.terrain) for each in configs) > fraction * limits.mileposts_for_bots
    ):
        return "more bots"
    return None
