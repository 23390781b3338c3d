"""Decides whether a new game fits on the server, and in its client's share of it."""

import ipaddress
from collections.abc import Callable, Sequence
from functools import lru_cache

from crayonrails.messages import Limits, Rejected
from server_stub.net.token_bucket import TokenBucket
from server_stub.plans import Plan, weight_of

_DAY_SECONDS = 24 * 3600
_ADDRESSES_REMEMBERED = 10_000


class Share:
    """What one client has used. A game counts against the client who opened it."""

    def __init__(self, limits: Limits) -> None:
        daily = limits.log_bytes_a_client
        reason = f"a client's games may write {daily:,} bytes of logs a day; try again later"
        self.log_bytes = TokenBucket(daily, daily / _DAY_SECONDS, "server_full", reason)
        self.last_thought = 0.0
        """When one of the server's bots last began a decision in its games."""


def shares_by_address(limits: Limits) -> Callable[[str], Share]:
    """A client is an address, or an IPv6 /64. On loopback, where all of a proxy's users are, it is a connection."""
    share_of_network = lru_cache(_ADDRESSES_REMEMBERED)(lambda network: Share(limits))

    def share_of(host: str) -> Share:
        address = ipaddress.ip_address(host)
        if isinstance(address, ipaddress.IPv6Address):
            address = address.ipv4_mapped or address
        if address.is_loopback:
            return Share(limits)
        return share_of_network(address.packed[:8])

    return share_of


def check_share(limits: Limits, share: Share, open_games: Sequence[Plan], plan: Plan | None) -> None:
    """`open_games` are the client's. Without `plan`, it checks what holds for any game."""
    share.log_bytes.spend(0)
    if len(open_games) >= limits.games_a_client:
        raise Rejected("server_full", f"a client may have {limits.games_a_client} games open; try again when one ends")
    if plan and open_games and (lacking := _lack_of_memory(limits, open_games, plan, part=0.5)):
        raise Rejected("server_full", f"this client's half of the server has no room for {lacking}; try again later")


def check_capacity(limits: Limits, open_games: Sequence[Plan], plan: Plan | None) -> None:
    """`open_games` are the server's. Without `plan`, it checks what holds for any game."""
    if len(open_games) >= limits.games:
        raise Rejected("server_full", f"the server holds its limit of {limits.games} games; try again later")
    if plan and plan.casual and sum(each.casual for each in open_games) >= limits.casual_games:
        raise Rejected("server_full", f"the server holds its limit of {limits.casual_games} casual games")
    if plan and (lacking := _lack_of_memory(limits, open_games, plan, part=1)):
        raise Rejected("server_full", f"the server has no room for {lacking}; try again later")


def _lack_of_memory(limits: Limits, open_games: Sequence[Plan], plan: Plan, part: float) -> str | None:
    plans = [plan, *open_games]
    if sum(map(weight_of, {each.board for each in plans})) > part * limits.mileposts_in_all:
        return "another board"
    if plan.bots and sum(len(each.bots) * len(each.board.terrain) for each in plans) > part * limits.mileposts_for_bots:
        return "more bots"
    return None
