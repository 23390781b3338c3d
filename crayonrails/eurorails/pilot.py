"""Asks a bot for actions, has the referee check each, and bridges the rules that a view cannot show."""

from contextlib import suppress

from crayonrails.actions import Cause, Cross, Deliver, EndTurn, Move, Place, Resign
from crayonrails.errors import Refusal
from crayonrails.eurorails.goal import is_unearned
from crayonrails.eurorails.messages import Order
from crayonrails.eurorails.orders import Spending, Step, orders_for
from crayonrails.eurorails.table import Table
from crayonrails.hexgrid import Milepost, hex_distance
from crayonrails.local import Driver
from crayonrails.referee.game import apply
from crayonrails.view import View

# These withdraw a legal action, which is no fault of the bot's. As refusals, they make any bot decide afresh.
_OFF_TRACK = Refusal("R11", "withdrawn", "on this server a train starts at a city on its own track")
_ASKED_EARLY = Refusal("R17", "withdrawn", "the last action only told whether to board the ferry")
_NOT_JOINED = Refusal("R43", "withdrawn", "the server would count the goal as met before the majors are joined")
_DROPPED = Refusal("R8", "withdrawn", "the connection dropped, and the last actions may not have arrived")


class Pilot:
    def __init__(self, table: Table, driver: Driver) -> None:
        self.refused_actions = 0
        """By the referee or by the server."""
        self.left_by: Cause | None = None
        """Why the bot left the game, if it did."""
        self._table = table
        self._driver = driver
        self._refusal: Refusal | None = None
        """For the next view."""
        self._track_when_held_back: int | None = None

    def hear_refusal(self, reason: str) -> None:
        self.refused_actions += 1
        self._refusal = Refusal("server", "refused", reason)

    def hear_drop(self) -> None:
        self._refusal = _DROPPED

    def next_orders(self) -> list[Order] | None:
        """What to send before the bot is asked again. None if it resigns.

        Building, and a move to a port, wait for the end of the turn: they reveal nothing, and may have to change.
        """
        table = self._table
        view = _copy(table.view, self._refusal)
        view.news, self._refusal = table.take_news(), None
        steps: list[Step] = []
        while True:
            action = self._driver.decide(view)
            if isinstance(action, Resign):
                self.left_by = action.cause
                return None
            try:
                after = view.after(action)
            except Refusal as refusal:
                self.refused_actions += 1
                view = _copy(view, refusal)
                continue
            if isinstance(action, Place) and action.at not in view.track.sections_at[view.seat]:
                if (start := self._start_instead(view, action.at)) is None:
                    view = _building_only(view, _OFF_TRACK)
                    continue
                action, after, self._refusal = start, view.after(start), _OFF_TRACK
            elif isinstance(action, Deliver) and self._is_unearned(after) and not self._is_unearned(view):
                view = _building_only(view, _NOT_JOINED)
                view.position.cash_to_win = 0  # Leaves the bot nothing to do but join them.
                self._refusal = _NOT_JOINED
                continue
            steps.append(Step(view, action, after))
            if not (isinstance(action, Spending) or (isinstance(action, Move) and self._ferries_at(after))):
                break
            view = after
        ferry_to = None
        if isinstance(action, EndTurn):
            ferry_to = self._crossing_after(steps[-1])
            steps = self._without_unearned_goal(steps)
        return orders_for(table.atlas, steps, table.state.phase == "operate", ferry_to)

    def _start_instead(self, view: View, wanted: Milepost) -> Place | None:
        """None while the bot is still building towards its start. Then the nearest city on its track."""
        own = view.track.sections_at[view.seat]
        cities = [at for at in own if at in view.board.city_at]
        if len(own) != self._track_when_held_back or not cities:
            self._track_when_held_back = len(own)
            return None
        return Place(min(cities, key=lambda at: hex_distance(at, wanted)))

    def _ferries_at(self, view: View) -> list[Milepost]:
        """Where the train could sail if it stopped here. The ferry must stand, and a step be left, on the server."""
        known = self._table.view
        if not view.me.at or self._table.state.phase != "operate" or not self._table.state.players[view.seat].movement:
            return []
        return [
            to
            for to, link in view.board.ferry_links.get(view.me.at, {}).items()
            if view.seat in known.track.ferry_owners.get(link.edge, ())
            and not known.hazards.bar_to_running(link.edge, view.seat, is_ferry=True)
        ]

    def _crossing_after(self, last: Step) -> Milepost | None:
        """The server wants a ferry boarded a turn before R17 does, so the bot is shown its next turn early."""
        ferries = self._ferries_at(last.before)
        if not ferries:
            return None
        early = _copy(last.after, None)
        early.me.turns_to_lose = 0
        while early.position.turn.seat != early.seat and not early.position.ending:
            apply(early, early.position.turn.seat, EndTurn())
        if early.position.ending:
            return None
        action = self._driver.decide(early)
        self._refusal = _ASKED_EARLY
        return action.to if isinstance(action, Cross) and action.to in ferries else None

    def _without_unearned_goal(self, steps: list[Step]) -> list[Step]:
        """Leaves out any building that would meet the server's goal ahead of R43's, and what hangs on it."""
        if not self._is_unearned(steps[-1].before) or self._is_unearned(steps[0].before):
            return steps
        self._refusal = _NOT_JOINED
        kept: list[Step] = []
        view = steps[0].before
        for _, action, _ in steps:
            with suppress(Refusal):
                if not self._is_unearned(after := view.after(action)):
                    kept.append(Step(view, action, after))
                    view = after
        return kept

    def _is_unearned(self, view: View) -> bool:
        return is_unearned(view, self._table.state.game_settings.win_cash_threshold)


def _copy(view: View, refusal: Refusal | None) -> View:
    return View(view.board, view.position.copy(), view.track.copy(), view.seat, refusal=refusal)


def _building_only(view: View, reason: Refusal) -> View:
    view = _copy(view, reason)
    view.position.turn.building = True
    return view
