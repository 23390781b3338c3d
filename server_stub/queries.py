"""Answers one connection's queries: frames, rehearsals, quotes, hints and reviews. No query changes a game."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from crayonrails import messages
from crayonrails.actions import Action, Build, BuildFerry, Move, Place
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Discarded, GameOver, TurnBegan
from crayonrails.frames import Frame
from crayonrails.log import Entry, Log, Refused
from crayonrails.messages import Choice, Frames, Query, Rehearsal, Rejected, Reply
from crayonrails.referee.game import apply
from crayonrails.replay import logged_rules
from crayonrails.view import View
from server_stub.context import ServerContext
from server_stub.frames import FrameBuilder, FrameRecorder
from server_stub.game_config import shared_board
from server_stub.net.token_bucket import TokenBucket
from server_stub.room import Peer

T = TypeVar("T")

_FRAMES_PER_REPLY = 1000
_PROGRESS_SECONDS = 0.3


class QueryHandler:
    """`budget` holds CPU seconds. `is_closed` says whether the peer has hung up, in any thread."""

    def __init__(self, context: ServerContext, peer: Peer, budget: TokenBucket, is_closed: Callable[[], bool]) -> None:
        self._context, self._peer, self._budget, self._is_closed = context, peer, budget, is_closed
        self._recorder: FrameRecorder | None = None
        self._recording: tuple[str, bool, int | None] | None = None
        """The recorder's game, whether that game had ended, and the viewer's seat."""

    async def answer(self, query: Query) -> Reply:
        match query:
            case messages.ListFinished():
                archive = self._context.archive
                return messages.Finished(await self.run(archive.latest) if archive else [])
            case messages.GetFrames(game, start):
                return await self._frames(game, start)
            case messages.Rehearse(step, actions):
                view, names = self._own_turn(step)
                return await self.run(lambda: _rehearse(view, names, step, actions))
            case messages.GetQuote():
                view, _ = self._own_turn(query.step)
                return await self.run(lambda: _quote(view, query))
            case messages.GetHint(step, after):
                return await self._hint(step, after)
            case messages.GetReview(game, seat):
                archive, progress = self._context.archive_for(game), self._progress()
                log = await self.run(lambda: archive.read(game))
                return messages.Review(game, seat, await self._run_analysis(lambda: _review(log, seat, progress)))

    def _own_turn(self, step: int) -> tuple[View, list[str]]:
        table, seat = self._context.lobby.seat_of(self._peer)
        table.check_move(seat, step)
        return table.view_for(seat), [player.name for player in table.match.seats]

    async def _hint(self, step: int, after: Sequence[Action]) -> messages.Hint:
        lobby = self._context.lobby
        table, seat = lobby.seat_of(self._peer)
        if not table.allows_hints:
            raise Rejected("no_hints", "this game allows no hints; a setup allows them with `hints` or `casual`")
        room, (view, names) = lobby.rooms[table.game_id], self._own_turn(step)
        advice = await self._run_analysis(lambda: _hint(_advance(view, after), names))
        lobby.count_hint(room, seat)
        return messages.Hint(step, advice)

    async def _frames(self, game: str, start: int) -> Frames:
        room = self._context.lobby.rooms.get(game)
        if room and not room.table:
            raise BadInput(f"game {game} has not begun")
        ended, viewer = room is None, room.seat_of(self._peer) if room else None
        source = room.table.log if room and room.table else partial(self._context.archive_for(game).read, game)

        def record() -> Frames:
            recorder, self._recorder = self._recorder, None  # If this fails, the recorder is not used again.
            if recorder is None or self._recording != (game, ended, viewer) or recorder.done > start:
                log = source()
                recorder = FrameRecorder(log, viewer, ended, shared_board(log.header.board, logged_rules(log.header)))
            recorder.frames_until(start)
            frames = recorder.frames_until(start + _FRAMES_PER_REPLY)
            self._recorder, self._recording = recorder, (game, ended, viewer)
            setting = None if start else recorder.setting()
            return Frames(game, start, setting, frames, recorder.done < recorder.total, ended)

        return await self.run(record)

    async def run(self, job: Callable[[], T]) -> T:
        """Runs `job` off the event loop, and charges its CPU time to the connection."""
        return await self._budget.run_metered(self._context.query_pool, job)

    async def _run_analysis(self, job: Callable[[], T]) -> T:
        waiting, limit = self._context.awaiting_analysis, self._context.limits.advice_at_once
        if len(waiting) >= limit:
            raise Rejected("busy", f"{limit} hints and reviews are being worked out; ask again shortly")
        waiting.add(self._peer)
        try:
            await self._context.analysis_pool.run(_warm_up_analysis)  # The client is not charged for compiling.
            return await self._budget.run_metered(self._context.analysis_pool, job)
        finally:
            waiting.remove(self._peer)

    def _progress(self) -> Callable[[float], None]:
        """A callback for the review's thread, which reports progress and stops a review that takes too long."""
        loop, limit = asyncio.get_running_loop(), self._context.limits.review_seconds
        started_at: float | None = None
        reported_at = time.monotonic()

        def report(done: float) -> None:
            nonlocal started_at, reported_at
            started_at = time.thread_time() if started_at is None else started_at
            if self._is_closed() or time.thread_time() - started_at > limit:
                raise BadInput(f"the review takes more than {limit:g} seconds; use `crayonrails replay --review`")
            if time.monotonic() - reported_at > _PROGRESS_SECONDS:
                reported_at = time.monotonic()
                loop.call_soon_threadsafe(self._peer.send, messages.Progress(round(done, 2)))

        return report


def _rehearse(view: View, names: Sequence[str], step: int, actions: Sequence[Action]) -> Rehearsal:
    """Applies `actions` to `view`, a copy of the game, up to one that is refused or cannot be taken back."""
    builder = FrameBuilder(view, names, view.seat)
    builder.first_frame([])
    frames: list[Frame] = []
    refused = None
    for action in actions:
        try:
            entry = _apply(view, action)
        except Refusal as refusal:
            refused = Refused.of(refusal)
            break
        if _is_binding(entry):
            return Rehearsal(step, frames, None, True, [], [], 0)
        frames.append(builder.frame(entry))
    legal = view.legal_actions()
    on_the_map = Move | Place | Build | BuildFerry
    choices = [Choice(action, view.price(action)) for action in legal if not isinstance(action, on_the_map)]
    reach = [action.path[-1] for action in legal if isinstance(action, Move)]
    return Rehearsal(step, frames, refused, False, choices, reach, view.budget)


def _advance(view: View, actions: Sequence[Action]) -> View:
    """Applies the `actions` that the client has rehearsed to `view`, and returns it."""
    for action in actions:
        try:
            entry = _apply(view, action)
        except Refusal as refusal:
            raise BadInput(f"an action in `after` is refused ({refusal})") from None
        if _is_binding(entry):
            raise BadInput("an action in `after` draws a card or ends the turn")
        view.news = [*view.news, *entry.events]
    return view


def _apply(view: View, action: Action) -> Entry:
    return Entry(view.seat, action, apply(view, view.seat, action))


def _is_binding(entry: Entry) -> bool:
    """Whether the action ends the turn or reveals a card. A discarded card is replaced at once."""
    return any(isinstance(event, Discarded | TurnBegan | GameOver) for event in entry.events)


# These import what they need when first called, in a worker thread, so that hosting alone never loads numba.


def _warm_up_analysis() -> None:
    from agent import analysis

    analysis.warm_up()


def _hint(view: View, names: Sequence[str]) -> messages.Advice:
    from agent import analysis

    return analysis.hint(view, names)


def _review(log: Log, seat: int, progress: Callable[[float], None]) -> list[messages.Lesson]:
    from agent import analysis

    return analysis.review(log, seat, progress)


def _quote(view: View, query: messages.GetQuote) -> messages.Quote:
    from server_stub.quotes import quote_run, quote_track

    view = _advance(view, query.after)
    offers = quote_run(view, query.to) if query.job == "run" else quote_track(view, query.to, query.start)
    return messages.Quote(query.step, offers)
