"""Turns a game into the setting and the frames that the page shows."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from crayonrails.actions import Move, Resign
from crayonrails.board import Board
from crayonrails.events import Built, Event, FerryBuilt, WashedOut, without_rivals_cards
from crayonrails.frames import EventSummary, Frame, Setting
from crayonrails.log import Entry, Log
from crayonrails.narration import describe_card, describe_entry, nearby
from crayonrails.referee.state import GameState
from crayonrails.replay import Replay
from crayonrails.rules import SPENDING_LIMIT


class FrameBuilder:
    """Makes a frame of `state` after each change, with what the seat `viewer` may see. A watcher is None.

    `reveal_all` is for a finished game: it shows every hand, every refusal and the bots' reasons.
    """

    def __init__(self, state: GameState, names: Sequence[str], viewer: int | None, reveal_all: bool = False) -> None:
        self._state, self._names, self._viewer, self._reveal_all = state, names, viewer, reveal_all
        self._hides_hands = not (reveal_all or state.board.rules.open_hands)
        self._position: dict[str, Any] = {}
        self._players: list[dict[str, Any]] = [{} for _ in names]
        self._extras: list[dict[str, Any]] = [{} for _ in names]
        self._count_track(range(len(names)))
        self._turn = state.position.turn

    def first_frame(self, deal: list[Event]) -> Frame:
        return Frame(None, "", self._seen(deal), *self._changes())

    def frame(self, entry: Entry) -> Frame:
        """The frame for `entry`, which has just been applied to the state."""
        for event in entry.events:
            if isinstance(event, Built | FerryBuilt | WashedOut):
                self._count_track(range(len(self._names)) if isinstance(event, WashedOut) else [event.seat])
        if isinstance(entry.action, Resign) and not entry.refused:
            self._extras[entry.seat]["cause"] = entry.action.cause
        private = entry.refused and not self._reveal_all and entry.seat != self._viewer
        story = "" if private else ", ".join(describe_entry(self._state.board, self._names, self._turn, entry, nearby))
        self._turn = self._state.position.turn
        path = entry.action.path if isinstance(entry.action, Move) and not entry.refused else ()
        reasons = entry.reasons if self._reveal_all else None
        return Frame(entry.seat, story, self._seen(entry.events), *self._changes(), path, reasons)

    def _seen(self, events: list[Event]) -> list[Event]:
        return without_rivals_cards(events, self._viewer) if self._hides_hands else events

    def _count_track(self, seats: Iterable[int]) -> None:
        board, track = self._state.board, self._state.track
        for seat in seats:
            sections = sum(track.sections_at[seat].values()) // 2
            self._extras[seat] |= {"sections": sections, "majors": len(track.joined_majors(board, seat))}

    def _changes(self) -> tuple[dict[str, Any], dict[int, dict[str, Any]]]:
        position = msgspec.to_builtins(self._state.position)
        players = {}
        for seat, player in enumerate(position.pop("players")):
            player |= self._extras[seat]
            if self._hides_hands and seat != self._viewer:
                player["hand"] = ()
            if changed := _changed(self._players[seat], player):
                players[seat] = changed
            self._players[seat] = player
        changed, self._position = _changed(self._position, position), position
        return changed, players


class FrameRecorder:
    """Replays a log, which may still grow, to make its frames. `done` counts those made so far."""

    def __init__(
        self, log: Log, viewer: int | None = None, reveal_all: bool = False, board: Board | None = None
    ) -> None:
        self.log = log
        self.done = 0
        self._replay = Replay(log, board)
        names = [seat.name for seat in log.header.seats]
        self._builder = FrameBuilder(self._replay.match.game, names, viewer, reveal_all)

    @property
    def total(self) -> int:
        return len(self.log.entries) + 1

    def setting(self) -> Setting:
        from maps.drawing.layers import draw_layers  # A server starts sooner without it.

        board = self._replay.match.game.board
        file, rules = board.file, board.rules
        return Setting(
            board.name,
            self.log.header.seats,
            file.terrain,
            file.cities,
            [board.mileposts_of[city.name] for city in file.cities],
            [EventSummary(str(card.__struct_config__.tag), card.name, describe_card(card)) for card in file.events],
            rules.trains,
            rules.majors_to_win,
            rules.opening_rounds,
            SPENDING_LIMIT,
            draw_layers(board),
        )

    def frames_until(self, end: int) -> list[Frame]:
        return [self._next_frame() for _ in range(self.done, min(end, self.total))]

    def _next_frame(self) -> Frame:
        self.done += 1
        if self.done == 1:
            return self._builder.first_frame(self.log.header.deal)
        line, entry = self.log.entries[self.done - 2]
        self._replay.apply(line, entry)
        return self._builder.frame(entry)


def _changed(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
