"""Turns a seat of a game's log into an exercise, by finding what its player did among the options of each level."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from agent.papers.rulebook.bot import STAFF_PARTS, staff_of
from agent.papers.rulebook.exercise import NOT_ON_OFFER, Choice, Exercise
from agent.papers.rulebook.levels import MISSION, ROUTE, TRAIN, Level, Offer
from agent.papers.rulebook.missions import Missions, offer_missions
from agent.papers.rulebook.querying import Queries
from agent.papers.rulebook.routes import offer_routes
from agent.papers.rulebook.situation import game_time
from agent.papers.rulebook.train import TrainMachine, offer_reactions
from agent.parts.part import assemble
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan
from agent.tours.settings import DIRECT
from crayonrails.actions import Build, BuildFerry, Discard, EndTurn, Upgrade
from crayonrails.board import Board
from crayonrails.boardfile import Demand
from crayonrails.bot import OWN_BUDGET
from crayonrails.events import Built, Delivered, Event, FerryBuilt, PickedUp
from crayonrails.hexgrid import edge_between
from crayonrails.log import Entry, Log
from crayonrails.referee.deck import random_stream
from crayonrails.replay import Replay
from crayonrails.rules import UPGRADE_PRICE
from crayonrails.trajectory import transitions
from crayonrails.view import View

_SPENDING = Build | BuildFerry | Upgrade | EndTurn


def watch(log: Log, seat: int, queries: Queries) -> Exercise:
    """It sees what the player saw. Raises `BadInput` where the log and the referee disagree."""
    replay = Replay(log)
    game = replay.match.game
    own = [entry for _, entry in log.entries if entry.seat == seat and not entry.refused]
    watcher = _Watcher(game.board, queries, own)
    for index, deed in enumerate(deed for deed in transitions(replay) if deed.entry.seat == seat):
        if deed.before.turn.seat == seat:
            watcher.before(index, deed.look())
    key = hashlib.sha256(msgspec.json.encode([log.header.deal, seat, [entry.action for entry in own]])).hexdigest()
    turns = game.position.round if game.position.players[seat].goal_met else None
    return Exercise(key, True, turns, watcher.choices)


def overrides(exercise: Exercise, queries: Queries) -> int:
    """The choices that these rules would have made otherwise."""
    return sum(choice.taken != queries[choice.level].worth(choice.offer).argmax() for choice in exercise.choices)


class _Errand(NamedTuple):
    """What the player does up to the next new card."""

    end: int
    """The index of the action after it."""
    demand: Demand | None
    discards: bool
    events: list[Event]


class _Watcher:
    def __init__(self, board: Board, queries: Queries, entries: Sequence[Entry]) -> None:
        self._staff = staff_of(assemble(STAFF_PARTS, board, random_stream(0, "watcher"), OWN_BUDGET))
        self._evaluator, self._machine = self._staff.evaluator, TrainMachine()
        self._queries, self._entries = queries, entries
        self._errand = _Errand(0, None, False, [])
        self.choices: list[Choice] = []

    def before(self, index: int, view: View) -> None:
        self._staff.observe(view)
        self._machine.observe(view)
        turn, action = view.position.turn, self._entries[index].action
        if turn.lost:
            return
        self._evaluator.network.sync(view)
        if index >= self._errand.end or isinstance(action, Discard):
            self._errand = self._errand_from(index)
            if self._staff.winning_plan(view) is None:
                self._note_mission(index, view)
        if isinstance(action, _SPENDING) and not turn.building and self._errand.demand and self.choices:
            self._note_reaction(index, view)

    def _errand_from(self, start: int) -> _Errand:
        events: list[Event] = []
        for index in range(start, len(self._entries)):
            entry = self._entries[index]
            events += entry.events
            demand = next((event.demand for event in entry.events if isinstance(event, Delivered)), None)
            if demand or isinstance(entry.action, Discard):
                return _Errand(index + 1, demand, demand is None, events)
        return _Errand(len(self._entries), None, False, events)

    def _note(self, level: Level, view: View, offer: Offer, taken: int) -> None:
        if level is MISSION or len(offer.actions) > 1:
            self.choices.append(Choice(level, game_time(view), offer, taken))

    def _note_mission(self, index: int, view: View) -> None:
        missions = offer_missions(self._staff, view, self._machine.has_orders)
        taken = self._mission_served(view, missions)
        if self._errand.discards and len(missions.offer.actions) > len(missions.tours):
            # Someone who plays on for some turns and then discards had another mission in mind.
            waited = sum(isinstance(entry.action, EndTurn) for entry in self._entries[index : self._errand.end])
            taken = len(missions.tours) if waited <= view.position.turn.acted else NOT_ON_OFFER
        self._note(MISSION, view, missions.offer, taken)
        if taken in range(len(missions.tours)):
            routes = offer_routes(view, missions, taken)
            likeness = [self._likeness(plan) for plan in routes.plans]
            if likeness.count(max(likeness)) == 1:
                self._note(ROUTE, view, routes.offer, likeness.index(max(likeness)))

    def _mission_served(self, view: View, missions: Missions) -> int:
        """Of those that begin with the delivery made, the one that explains most loads, and then the rules' best."""
        loaded = Counter([*view.me.loads, *(each.good for each in self._errand.events if isinstance(each, PickedUp))])
        worth = self._queries[MISSION].worth(missions.offer)
        fitting = []
        for option, tour in enumerate(missions.tours):
            plan = self._evaluator.plan(missions.batch, tour)
            early = plan.stops[: plan.first_delivery]
            aboard = Counter([*plan.loads_in_use(), *(stop.good for stop in early)])
            if self._serves_errand(plan) and aboard <= loaded:
                fitting.append((len(early), worth[option], option))
        return max(fitting)[-1] if fitting else NOT_ON_OFFER

    def _serves_errand(self, plan: Plan) -> bool:
        stop = plan.stops[plan.first_delivery]
        return stop.card is not None and stop.card[stop.demand] == self._errand.demand

    def _likeness(self, plan: Plan) -> int:
        """Its sections up to the first delivery that the player built, less those that the player did not."""
        paths = [event.path for event in self._errand.events if isinstance(event, Built)]
        built = {edge_between(path[step - 1], path[step]) for path in paths for step in range(1, len(path))}
        built |= {edge_between(*event.ends) for event in self._errand.events if isinstance(event, FerryBuilt)}
        sections = plan.sections[: plan.stops[plan.first_delivery].after_sections].tolist()
        return sum(1 if edge_between(*self._evaluator.graph.ends(arc)) in built else -1 for arc in sections)

    def _note_reaction(self, index: int, view: View) -> None:
        batch = self._evaluator.evaluate_singles(view, Hauls(self._evaluator.graph, view), DIRECT)
        quickest = np.argsort(batch.forecast.reached[:, -1], kind="stable")[: np.count_nonzero(batch.funded)]
        plan = next(filter(self._serves_errand, (self._evaluator.plan(batch, int(tour)) for tour in quickest)), None)
        if plan is None:
            return
        self._machine.halt(view, plan)
        offer, options = offer_reactions(self._staff, self._machine, view, plan, view.budget >= UPGRADE_PRICE)
        train, spent = self._spending_from(index)
        misfits = {place: abs(each.spend - spent) for place, each in enumerate(options) if each.train == train}
        self._note(TRAIN, view, offer, min(misfits, key=misfits.__getitem__, default=NOT_ON_OFFER))

    def _spending_from(self, start: int) -> tuple[str | None, int]:
        """The train bought in the rest of the turn, and the price of the track."""
        train, spent = None, 0
        for entry in self._entries[start:]:
            if isinstance(entry.action, EndTurn):
                break
            train = entry.action.train if isinstance(entry.action, Upgrade) else train
            spent += sum(event.price for event in entry.events if isinstance(event, Built | FerryBuilt))
        return train, spent
