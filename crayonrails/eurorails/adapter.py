"""Asks a bot for actions, checks them with the referee, and bridges the server's rules that a view cannot express."""

from contextlib import suppress

from crayonrails.actions import Building, Cause, Cross, Deliver, EndTurn, Move, Place, Resign
from crayonrails.errors import Refusal
from crayonrails.eurorails.decode import server_counts_goal
from crayonrails.eurorails.encode import CheckedAction, encode_actions
from crayonrails.eurorails.messages import ActionMessage
from crayonrails.eurorails.mirror import GameMirror
from crayonrails.hexgrid import Milepost, hex_distance
from crayonrails.local import Driver
from crayonrails.referee.game import apply
from crayonrails.view import View

# Each withdraws a legal action, through no fault of the bot's. Sending it as a refusal makes any bot decide again.
_OFF_TRACK = Refusal("R11", "withdrawn", "on this server a train starts at a city on its own track")
_FERRY_PREVIEW = Refusal("R17", "withdrawn", "the last action was only used to decide whether to board the ferry")
_NOT_JOINED = Refusal("R43", "withdrawn", "the server would count the goal as met before the majors are joined")
_DROPPED = Refusal("R8", "withdrawn", "the connection dropped, and the last actions may not have arrived")


class BotAdapter:
    def __init__(self, mirror: GameMirror, driver: Driver) -> None:
        self.refused_actions = 0
        """Refusals by the referee and by the server."""
        self.exit_cause: Cause | None = None
        self._mirror = mirror
        self._driver = driver
        self._next_refusal: Refusal | None = None
        self._track_size_at_last_place: int | None = None

    def on_refusal(self, reason: str) -> None:
        self.refused_actions += 1
        self._next_refusal = Refusal("server", "refused", reason)

    def on_reconnect(self) -> None:
        self._next_refusal = _DROPPED

    def next_messages(self) -> list[ActionMessage] | None:
        """The messages to send before the bot is asked again, or None if it resigns.

        Builds, and a move to a port, are held until the turn ends: they reveal nothing, and may have to change.
        """
        mirror = self._mirror
        view = _copy(mirror.view, self._next_refusal)
        view.news, self._next_refusal = mirror.take_events(), None
        steps: list[CheckedAction] = []
        while True:
            action = self._driver.decide(view)
            if isinstance(action, Resign):
                self.exit_cause = action.cause
                return None
            try:
                after = view.after(action)
            except Refusal as refusal:
                self.refused_actions += 1
                view = _copy(view, refusal)
                continue
            if isinstance(action, Place) and action.at not in view.track.sections_at[view.seat]:
                if (start := self._substitute_start(view, action.at)) is None:
                    view = _building_only(view, _OFF_TRACK)
                    continue
                action, after, self._next_refusal = start, view.after(start), _OFF_TRACK
            elif isinstance(action, Deliver) and self._is_false_win(after) and not self._is_false_win(view):
                view = _building_only(view, _NOT_JOINED)
                view.position.cash_to_win = 0  # The bot's only remaining task is then to join the majors.
                self._next_refusal = _NOT_JOINED
                continue
            steps.append(CheckedAction(view, action, after))
            if not (isinstance(action, Building) or (isinstance(action, Move) and self._open_ferries(after))):
                break
            view = after
        ferry_to = None
        if isinstance(action, EndTurn):
            ferry_to = self._ferry_to_board(steps[-1])
            steps = self._without_false_win(steps)
        return encode_actions(mirror.mapping, steps, mirror.state.phase == "operate", ferry_to)

    def _substitute_start(self, view: View, wanted: Milepost) -> Place | None:
        """The city on the bot's track nearest to `wanted`, or None while the bot is still extending its track."""
        own = view.track.sections_at[view.seat]
        cities = [at for at in own if at in view.board.city_at]
        if len(own) != self._track_size_at_last_place or not cities:
            self._track_size_at_last_place = len(own)
            return None
        return Place(min(cities, key=lambda at: hex_distance(at, wanted)))

    def _open_ferries(self, view: View) -> list[Milepost]:
        """Where the train could sail from here. The server needs the ferry to be built already, and a step left."""
        confirmed, state = self._mirror.view, self._mirror.state
        if not view.me.at or state.phase != "operate" or not state.players[view.seat].movement:
            return []
        return [
            to
            for to, link in view.board.ferry_links.get(view.me.at, {}).items()
            if view.seat in confirmed.track.ferry_owners.get(link.edge, ())
            and not confirmed.hazards.running_refusal(link.edge, view.seat, is_ferry=True)
        ]

    def _ferry_to_board(self, last: CheckedAction) -> Milepost | None:
        """The server boards a ferry one turn earlier than R17 does, so the bot is shown a preview of its next turn."""
        ferries = self._open_ferries(last.before)
        if not ferries:
            return None
        preview = _copy(last.after)
        preview.me.turns_to_lose = 0
        while preview.position.turn.seat != preview.seat and not preview.position.ending:
            apply(preview, preview.position.turn.seat, EndTurn())
        if preview.position.ending:
            return None
        action = self._driver.decide(preview)
        self._next_refusal = _FERRY_PREVIEW
        return action.to if isinstance(action, Cross) and action.to in ferries else None

    def _without_false_win(self, steps: list[CheckedAction]) -> list[CheckedAction]:
        """Leaves out any build that would meet the server's goal before R43's, and the builds that depend on it."""
        if not self._is_false_win(steps[-1].before) or self._is_false_win(steps[0].before):
            return steps
        self._next_refusal = _NOT_JOINED
        kept: list[CheckedAction] = []
        view = steps[0].before
        for _, action, _ in steps:
            with suppress(Refusal):
                if not self._is_false_win(after := view.after(action)):
                    kept.append(CheckedAction(view, action, after))
                    view = after
        return kept

    def _is_false_win(self, view: View) -> bool:
        """Whether ending the turn now would meet the server's goal while the majors are not joined."""
        counted = server_counts_goal(view, view.seat, self._mirror.state.game_settings.win_cash_threshold)
        return counted and len(view.joined_majors()) < view.board.rules.majors_to_win


def _copy(view: View, refusal: Refusal | None = None) -> View:
    return View(view.board, view.position.copy(), view.track.copy(), view.seat, refusal=refusal)


def _building_only(view: View, reason: Refusal) -> View:
    view = _copy(view, reason)
    view.position.turn.building = True
    return view
