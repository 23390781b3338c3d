"""Answers one connection's questions about games: frames, prices, hints and reviews. None plays in a game."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from crayonrails import messages
from crayonrails.actions import Action
from crayonrails.errors import BadInput
from crayonrails.log import Log
from crayonrails.messages import Frames, Question, Rejected, Reply
from crayonrails.replay import rules_of
from crayonrails.view import View
from server_stub.frames import Recorder
from server_stub.net.token_bucket import TokenBucket
from server_stub.outbox import Peer
from server_stub.plans import shared_board
from server_stub.preview import advance, rehearse
from server_stub.services import Services

T = TypeVar("T")

_FRAMES_AN_ANSWER = 1000
_PROGRESS_SECONDS = 0.3


class Desk:
    """`is_gone` tells whether the peer has hung up, and may be called from any thread."""

    def __init__(self, services: Services, peer: Peer, work: TokenBucket, is_gone: Callable[[], bool]) -> None:
        self._services, self._peer, self._work, self._is_gone = services, peer, work, is_gone
        self._recorder: Recorder | None = None
        self._recording: tuple[str, bool, int | None] | None = None
        """The recorder's game, whether that had ended, and the seat that it records for."""

    async def answer(self, question: Question) -> Reply:
        match question:
            case messages.ListFinished():
                archive = self._services.archive
                return messages.Finished(await self._chore(archive.latest) if archive else [])
            case messages.GetFrames(game, start):
                return await self._frames(game, start)
            case messages.Rehearse(step, actions):
                view, names = self._own_turn(step)
                return await self._chore(lambda: rehearse(view, names, step, actions))
            case messages.GetQuote():
                view, _ = self._own_turn(question.step)
                return await self._chore(lambda: _quote(view, question))
            case messages.GetHint(step, after):
                return await self._hint(step, after)
            case messages.GetReview(game, seat):
                archive, progress = self._services.archive_for(game), self._progress()
                log = await self._chore(lambda: archive.read(game))
                return messages.Review(game, seat, await self._advise(lambda: _review(log, seat, progress)))

    def _own_turn(self, step: int) -> tuple[View, list[str]]:
        table, seat = self._services.lobby.seat_of(self._peer)
        table.check_move(seat, step)
        return table.view_for(seat), [player.name for player in table.match.seats]

    async def _hint(self, step: int, after: Sequence[Action]) -> messages.Hint:
        lobby = self._services.lobby
        table, seat = lobby.seat_of(self._peer)
        if not table.allows_hints:
            raise Rejected("no_hints", "this game allows no hints; a setup allows them with `hints` or `casual`")
        room, (view, names) = lobby.rooms[table.game_id], self._own_turn(step)
        advice = await self._advise(lambda: _hint(advance(view, after), names))
        lobby.count_hint(room, seat)
        return messages.Hint(step, advice)

    async def _frames(self, game: str, start: int) -> Frames:
        room = self._services.lobby.rooms.get(game)
        if room and not room.table:
            raise BadInput(f"game {game} has not begun")
        ended, viewer = room is None, room.seat_of(self._peer) if room else None
        source = room.table.log if room and room.table else partial(self._services.archive_for(game).read, game)

        def record() -> Frames:
            recorder, self._recorder = self._recorder, None  # One that fails is not used again.
            if recorder is None or self._recording != (game, ended, viewer) or recorder.made > start:
                log = source()
                recorder = Recorder(log, viewer, ended, shared_board(log.header.board, rules_of(log.header)))
            recorder.frames_until(start)
            frames = recorder.frames_until(start + _FRAMES_AN_ANSWER)
            self._recorder, self._recording = recorder, (game, ended, viewer)
            setting = None if start else recorder.setting()
            return Frames(game, start, setting, frames, recorder.made < recorder.frames_in_all, ended)

        return await self._chore(record)

    async def _chore(self, job: Callable[[], T]) -> T:
        return await self._work.pay_for(self._services.chores, job)

    async def _advise(self, job: Callable[[], T]) -> T:
        line, limit = self._services.awaiting_advice, self._services.limits.advice_at_once
        if len(line) >= limit:
            raise Rejected("busy", f"{limit} hints and reviews are being worked out; ask again shortly")
        line.add(self._peer)
        try:
            await self._services.advisers.run(_warm_up_analysis)  # Compiling is nobody's fault, so it is not charged.
            return await self._work.pay_for(self._services.advisers, job)
        finally:
            line.remove(self._peer)

    def _progress(self) -> Callable[[float], None]:
        """For the adviser's thread."""
        loop, limit = asyncio.get_running_loop(), self._services.limits.review_seconds
        began: float | None = None
        told = time.monotonic()

        def tell(done: float) -> None:
            nonlocal began, told
            began = time.thread_time() if began is None else began
            if self._is_gone() or time.thread_time() - began > limit:
                raise BadInput(f"the review takes more than {limit:g} seconds; use `crayonrails replay --review`")
            if time.monotonic() - told > _PROGRESS_SECONDS:
                told = time.monotonic()
                loop.call_soon_threadsafe(self._peer.send, messages.Progress(round(done, 2)))

        return tell


# These import what they need when first called, in a worker thread. A server that only hosts never loads numba.


def _warm_up_analysis() -> None:
    from agent import analysis

    analysis.warm_up()


def _hint(view: View, names: Sequence[str]) -> messages.Advice:
    from agent import analysis

    return analysis.hint(view, names)


def _review(log: Log, seat: int, progress: Callable[[float], None]) -> list[messages.Lesson]:
    from agent import analysis

    return analysis.review(log, seat, progress)


def _quote(view: View, question: messages.GetQuote) -> messages.Quote:
    from crayonrails.queries.quotes import quote_run, quote_track

    view = advance(view, question.after)
    offers = quote_run(view, question.to) if question.job == "run" else quote_track(view, question.to, question.start)
    return messages.Quote(question.step, offers)
