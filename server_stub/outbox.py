"""Holds a game's messages back until what they tell is saved."""

import asyncio
from collections.abc import Iterable
from typing import Protocol

from crayonrails.messages import Paused, Reply, Resumed


class Peer(Protocol):
    """A connection, or one of the server's bots."""

    def send(self, message: Reply) -> None:
        """Never waits, and never calls back into the lobby."""


class Outbox:
    def __init__(self) -> None:
        self.released = asyncio.Event()
        """Set while nothing is held."""
        self.released.set()
        self._held: list[tuple[Peer, Reply]] = []
        self._pause: Paused | None = None
        self._told_of_pause: set[Peer] = set()

    @property
    def is_holding(self) -> bool:
        return not self.released.is_set()

    @property
    def is_paused(self) -> bool:
        return self._pause is not None

    def send(self, peer: Peer, message: Reply) -> None:
        if self.is_holding:
            self._held.append((peer, message))
            self._tell_of_pause(peer)
        else:
            peer.send(message)

    def hold(self) -> None:
        self.released.clear()

    def pause(self, peers: Iterable[Peer], notice: Paused) -> None:
        """The wait will be long, so `peers` are told why, as is anyone who comes later."""
        self._pause = notice
        for peer in peers:
            self._tell_of_pause(peer)

    def release(self) -> None:
        if self._pause:
            for peer in self._told_of_pause:
                peer.send(Resumed(self._pause.game))
        for peer, message in self._held:
            peer.send(message)
        self.discard()

    def discard(self) -> None:
        self._held, self._pause, self._told_of_pause = [], None, set()
        self.released.set()

    def forget(self, peer: Peer) -> None:
        self._held = [each for each in self._held if each[0] is not peer]
        self._told_of_pause.discard(peer)

    def _tell_of_pause(self, peer: Peer) -> None:
        if self._pause and peer not in self._told_of_pause:
            self._told_of_pause.add(peer)
            peer.send(self._pause)
