"""Turns game logs into exercises, by matching what a player did to the options of each level."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from agent.papers.rulebook.book import Book, load_rules
from agent.papers.rulebook.bot import BASE_PARTS, planner_of
from agent.papers.rulebook.exercises import NOT_OFFERED, Exercise, RecordedChoice, add_exercises
from agent.papers.rulebook.levels import MISSION, ROUTE, TRAIN, Level, OptionTable
from agent.papers.rulebook.options import MissionOptions, game_time, mission_options, reaction_options, route_options
from agent.papers.rulebook.q_function import QFunctions, q_functions_of
from agent.papers.rulebook.state_machine import TrainStateMachine
from agent.parts.part import assemble
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan
from agent.tours.settings import DIRECT
from agent.tours.warmup import load_kernels
from crayonrails.actions import Build, BuildFerry, Discard, EndTurn, Upgrade
from crayonrails.board import Board
from crayonrails.boardfile import Demand
from crayonrails.bot import OWN_BUDGET
from crayonrails.errors import BadInput
from crayonrails.events import Built, Delivered, Event, FerryBuilt, PickedUp
from crayonrails.hexgrid import edge_between
from crayonrails.log import Entry, Log, read_log
from crayonrails.names import fold
from crayonrails.referee.deck import random_stream
from crayonrails.replay import Replay
from crayonrails.rules import UPGRADE_PRICE
from crayonrails.system.console import progress
from crayonrails.system.files import located
from crayonrails.trajectory import transitions
from crayonrails.view import View

_SPENDING = Build | BuildFerry | Upgrade | EndTurn
_HUMAN = "human"
"""The bot that a log names for a seat played in the browser."""


class LogCounts(NamedTuple):
    games: int
    new_games: int
    choices: int
    overrides: int


def add_logs(book: Book, paths: Sequence[Path], players: Sequence[str]) -> LogCounts:
    """Adds logs, or folders of logs, unless one is bad. Without `players`, it takes the seats that people played."""
    q_functions = q_functions_of(load_rules(book.rules))
    files = [file for path in paths for file in _log_files(path)]
    exercises: list[Exercise] = []
    seated: dict[str, str] = {}
    load_kernels()
    with progress("logs", len(files)) as advance:
        for file in files:
            log = read_log(file)
            seated |= {fold(seat.name): seat.name for seat in log.header.seats}
            with located(file):
                exercises += [_exercise_of(log, seat, q_functions) for seat in _seats(log, players)]
            advance()
    names = ", ".join(list(seated.values())[:12])
    if missing := [player for player in players if fold(player) not in seated]:
        raise BadInput(f"no log has a player named {missing[0]!r}; they have {names}")
    if not exercises:
        raise BadInput(f"only bots play in these logs; to learn from one, name it with --player: {names}")
    choices = [choice for exercise in exercises for choice in exercise.choices]
    return LogCounts(
        len(exercises),
        add_exercises(book.exercises, exercises),
        len(choices),
        sum(int(choice.taken != q_functions[choice.level].q_values(choice.offer).argmax()) for choice in choices),
    )


def _log_files(path: Path) -> list[Path]:
    with located(path):
        files = sorted(each for each in path.iterdir() if each.suffix.lower() == ".jsonl") if path.is_dir() else [path]
        if not files:
            raise BadInput("the folder holds no .jsonl log")
    return files


def _seats(log: Log, players: Sequence[str]) -> list[int]:
    wanted = set(map(fold, players))
    return [
        index
        for index, seat in enumerate(log.header.seats)
        if (fold(seat.name) in wanted if players else fold(seat.bot) == _HUMAN)
    ]


def _exercise_of(log: Log, seat: int, q_functions: QFunctions) -> Exercise:
    """Uses only what the player saw. Raises `BadInput` where the log and the referee disagree."""
    replay = Replay(log)
    game = replay.match.game
    own = [entry for _, entry in log.entries if entry.seat == seat and not entry.refused]
    matcher = _ChoiceMatcher(game.board, q_functions, own)
    for index, step in enumerate(step for step in transitions(replay) if step.entry.seat == seat):
        if step.before.turn.seat == seat:
            matcher.observe(index, step.view_before())
    key = hashlib.sha256(msgspec.json.encode([log.header.deal, seat, [entry.action for entry in own]])).hexdigest()
    turns = game.position.round if game.position.players[seat].goal_met else None
    return Exercise(key, True, turns, matcher.choices)


class _Segment(NamedTuple):
    """What the player does up to the next delivery or discard."""

    end: int
    """The index of the first action after the segment."""
    demand: Demand | None
    discards: bool
    events: list[Event]


class _ChoiceMatcher:
    def __init__(self, board: Board, q_functions: QFunctions, entries: Sequence[Entry]) -> None:
        self._planner = planner_of(assemble(BASE_PARTS, board, random_stream(0, "watcher"), OWN_BUDGET))
        self._evaluator, self._machine = self._planner.evaluator, TrainStateMachine()
        self._q_functions, self._entries = q_functions, entries
        self._segment = _Segment(0, None, False, [])
        self.choices: list[RecordedChoice] = []

    def observe(self, index: int, view: View) -> None:
        """Takes the view from before the player's action number `index`."""
        self._planner.observe(view)
        self._machine.observe(view)
        turn, action = view.position.turn, self._entries[index].action
        if turn.lost:
            return
        self._evaluator.network.sync(view)
        if index >= self._segment.end or isinstance(action, Discard):
            self._segment = self._segment_from(index)
            if self._planner.winning_plan(view) is None:
                self._match_mission(index, view)
        if isinstance(action, _SPENDING) and not turn.building and self._segment.demand and self.choices:
            self._match_reaction(index, view)

    def _segment_from(self, start: int) -> _Segment:
        events: list[Event] = []
        for index in range(start, len(self._entries)):
            entry = self._entries[index]
            events += entry.events
            demand = next((event.demand for event in entry.events if isinstance(event, Delivered)), None)
            if demand or isinstance(entry.action, Discard):
                return _Segment(index + 1, demand, demand is None, events)
        return _Segment(len(self._entries), None, False, events)

    def _record(self, level: Level, view: View, offer: OptionTable, taken: int) -> None:
        if level is MISSION or len(offer.actions) > 1:
            self.choices.append(RecordedChoice(level, game_time(view), offer, taken))

    def _match_mission(self, index: int, view: View) -> None:
        missions = mission_options(self._planner, view, self._machine.has_mission)
        taken = self._mission_served(view, missions)
        if self._segment.discards and len(missions.offer.actions) > len(missions.tours):
            # A player who plays on for some turns and then discards had another mission in mind.
            waited = sum(isinstance(entry.action, EndTurn) for entry in self._entries[index : self._segment.end])
            taken = len(missions.tours) if waited <= view.position.turn.acted else NOT_OFFERED
        self._record(MISSION, view, missions.offer, taken)
        if taken in range(len(missions.tours)):
            routes, plans = route_options(view, missions, taken)
            overlaps = [self._overlap(plan) for plan in plans]
            if overlaps.count(max(overlaps)) == 1:
                self._record(ROUTE, view, routes, overlaps.index(max(overlaps)))

    def _mission_served(self, view: View, missions: MissionOptions) -> int:
        """Of the missions that start with the delivery made, prefers most pick-ups, and then the highest Q-value."""
        loaded = Counter([*view.me.loads, *(each.good for each in self._segment.events if isinstance(each, PickedUp))])
        q_values = self._q_functions[MISSION].q_values(missions.offer)
        matches = []
        for option, tour in enumerate(missions.tours):
            plan = self._evaluator.plan(missions.batch, tour)
            early = plan.stops[: plan.first_delivery]
            aboard = Counter([*plan.loads_in_use(), *(stop.good for stop in early)])
            if self._makes_delivery(plan) and aboard <= loaded:
                matches.append((len(early), q_values[option], option))
        return max(matches)[-1] if matches else NOT_OFFERED

    def _makes_delivery(self, plan: Plan) -> bool:
        stop = plan.stops[plan.first_delivery]
        return stop.card is not None and stop.card[stop.demand] == self._segment.demand

    def _overlap(self, plan: Plan) -> int:
        """Counts the plan's sections up to its first delivery that the player built, less those not built."""
        paths = [event.path for event in self._segment.events if isinstance(event, Built)]
        built = {edge_between(path[step - 1], path[step]) for path in paths for step in range(1, len(path))}
        built |= {edge_between(*event.ends) for event in self._segment.events if isinstance(event, FerryBuilt)}
        sections = plan.sections[: plan.stops[plan.first_delivery].after_sections].tolist()
        return sum(1 if edge_between(*self._evaluator.graph.ends(arc)) in built else -1 for arc in sections)

    def _match_reaction(self, index: int, view: View) -> None:
        batch = self._evaluator.evaluate_singles(view, Hauls(self._evaluator.graph, view), DIRECT)
        quickest = np.argsort(batch.forecast.reached[:, -1], kind="stable")[: np.count_nonzero(batch.funded)]
        plan = next(filter(self._makes_delivery, (self._evaluator.plan(batch, int(tour)) for tour in quickest)), None)
        if plan is None:
            return
        self._machine.halt(view, plan)
        offer, options = reaction_options(self._planner, self._machine, view, plan, view.budget >= UPGRADE_PRICE)
        train, spent = self._spending_from(index)
        gaps = {option: abs(each.spend - spent) for option, each in enumerate(options) if each.train == train}
        self._record(TRAIN, view, offer, min(gaps, key=gaps.__getitem__, default=NOT_OFFERED))

    def _spending_from(self, start: int) -> tuple[str | None, int]:
        """Returns the train bought in the rest of the turn, if any, and the price of the track built."""
        train, spent = None, 0
        for entry in self._entries[start:]:
            if isinstance(entry.action, EndTurn):
                break
            train = entry.action.train if isinstance(entry.action, Upgrade) else train
            spent += sum(event.price for event in entry.events if isinstance(event, Built | FerryBuilt))
        return train, spent
