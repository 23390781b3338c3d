"""A game as a page shows it: a setting, and a frame for each action. The page needs no rules to follow it."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from crayonrails.actions import Move, Resign
from crayonrails.board import Board
from crayonrails.display.narration import describe_card, describe_entry, nearby
from crayonrails.events import Built, Event, FerryBuilt, WashedOut, without_rivals_cards
from crayonrails.frames import Frame, Omen, Setting
from crayonrails.log import Entry, Log, Seat
from crayonrails.referee.state import GameState
from crayonrails.replay import Replay
from crayonrails.rules import SPENDING_LIMIT
from maps.drawing.layers import draw_layers


def setting_of(board: Board, seats: tuple[Seat, ...]) -> Setting:
    file, rules = board.file, board.rules
    return Setting(
        board.name,
        seats,
        file.terrain,
        file.cities,
        [board.mileposts_of[city.name] for city in file.cities],
        [Omen(str(card.__struct_config__.tag), card.name, describe_card(card)) for card in file.events],
        rules.trains,
        rules.majors_to_win,
        rules.opening_rounds,
        SPENDING_LIMIT,
        draw_layers(board),
    )


class Camera:
    """Takes frames of `state` as it changes, each showing what `viewer` may see. A watcher is None.

    `revealing` is for a game that is over: it shows every hand, every refusal and the bots' reasons.
    """

    def __init__(self, state: GameState, names: Sequence[str], viewer: int | None, revealing: bool = False) -> None:
        self._state, self._names, self._viewer, self._revealing = state, names, viewer, revealing
        self._hides_hands = not (revealing or state.board.rules.open_hands)
        self._position: dict[str, Any] = {}
        self._players: list[dict[str, Any]] = [{} for _ in names]
        self._extras: list[dict[str, Any]] = [{} for _ in names]
        self._survey(range(len(names)))
        self._turn = state.position.turn

    def first_frame(self, deal: list[Event]) -> Frame:
        return Frame(None, "", self._seen(deal), *self._changes())

    def frame(self, entry: Entry) -> Frame:
        """`state` has just taken `entry`."""
        for event in entry.events:
            if isinstance(event, Built | FerryBuilt | WashedOut):
                self._survey(range(len(self._names)) if isinstance(event, WashedOut) else [event.seat])
        if isinstance(entry.action, Resign) and not entry.refused:
            self._extras[entry.seat]["cause"] = entry.action.cause
        private = entry.refused and not self._revealing and entry.seat != self._viewer
        story = "" if private else ", ".join(describe_entry(self._state.board, self._names, self._turn, entry, nearby))
        self._turn = self._state.position.turn
        path = entry.action.path if isinstance(entry.action, Move) and not entry.refused else ()
        reasons = entry.reasons if self._revealing else None
        return Frame(entry.seat, story, self._seen(entry.events), *self._changes(), path, reasons)

    def _seen(self, events: list[Event]) -> list[Event]:
        return without_rivals_cards(events, self._viewer) if self._hides_hands else events

    def _survey(self, seats: Iterable[int]) -> None:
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


class Recorder:
    """Makes the frames of a log, whose entries may grow, on a referee of its own. `made` counts them."""

    def __init__(
        self, log: Log, viewer: int | None = None, revealing: bool = False, board: Board | None = None
    ) -> None:
        self.log = log
        self.made = 0
        self._replay = Replay(log, board)
        names = [seat.name for seat in log.header.seats]
        self._camera = Camera(self._replay.match.game, names, viewer, revealing)

    @property
    def frames_in_all(self) -> int:
        return len(self.log.entries) + 1

    def setting(self) -> Setting:
        return setting_of(self._replay.match.game.board, self.log.header.seats)

    def frames_until(self, end: int) -> list[Frame]:
        return [self._next_frame() for _ in range(self.made, min(end, self.frames_in_all))]

    def _next_frame(self) -> Frame:
        self.made += 1
        if self.made == 1:
            return self._camera.first_frame(self.log.header.deal)
        line, entry = self.log.entries[self.made - 2]
        self._replay.take(line, entry)
        return self._camera.frame(entry)


def _changed(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
