"""Reads the long-term decisions of any player out of a log.

A log holds no plans. So before each turn's building a planner takes the player's seat and asks the questions that
it would face there, and what the player then did gives the answers.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, takewhile
from random import Random

import numpy as np

from agent.bots.stock import Plain
from agent.papers.neural.chooser import History, PhaseTracker, StrategyLayer
from agent.papers.neural.offers import OptionSet
from agent.papers.neural.weights import INPUTS
from agent.parts.choosers import Tours
from agent.parts.part import assemble
from agent.parts.routers import AStar
from agent.tours.progress import GoalProgress
from crayonrails import Action, Board, View
from crayonrails.actions import Build, BuildFerry, EndTurn, Upgrade
from crayonrails.boardfile import DeckCard
from crayonrails.bot import OWN_BUDGET
from crayonrails.events import Built, Drew, Event, EventDrawn, FerryBuilt, TurnBegan, Upgraded
from crayonrails.graph.arrays import Ints
from crayonrails.local import play_game
from crayonrails.log import Log
from crayonrails.referee.game import cards_in_play
from crayonrails.replay import Replay, logged_rules
from crayonrails.rules import UPGRADE_PRICE
from crayonrails.trajectory import transitions


class _AnswerReader(StrategyLayer):
    def __init__(self, board: Board) -> None:
        super().__init__(assemble((AStar(), Tours()), board, Random(0), OWN_BUDGET).chooser, INPUTS)
        self._train: str | None = None
        self._spent = 0
        self._laid: Ints = np.empty(0, np.int32)

    def watch(self, view: View, rest_of_turn: Sequence[Event]) -> None:
        graph = self.evaluator.graph
        built = [event for event in rest_of_turn if isinstance(event, Built | FerryBuilt)]
        self._train = next((event.train for event in rest_of_turn if isinstance(event, Upgraded)), None)
        self._spent = sum(event.price for event in built)
        places = chain.from_iterable(event.path if isinstance(event, Built) else event.ends for event in built)
        self._laid = np.array([graph.node[at] for at in places], np.int32)
        self.evaluator.network.sync(view)
        plan = self.plan(view)
        if plan.discard or plan.wins or not plan.stops:
            return
        if view.budget >= UPGRADE_PRICE:
            self.upgrade(view, plan)
        if self._train is None and len(plan.sections):
            self.budget(view, plan)

    def pick(self, view: View, offer: OptionSet) -> int | None:
        if offer.question == "upgrade":
            names = [view.board.rules.trains[option].name for option in offer.options]
            train = self._train or view.train.name
            return names.index(train) if train in names else None
        if offer.question == "invest":
            return int(abs(np.array(offer.options) - self._spent).argmin())
        if not len(self._laid):
            return None
        progress = GoalProgress(self.evaluator.network, view)
        landmarks = [self.evaluator.graph.majors.index(city) for city in offer.options]
        before, after = progress.cost_to[landmarks], progress.landmarks.from_nodes(self._laid)[landmarks]
        nearer = (before - after) / np.maximum(before, 1)
        return int(nearer.argmax()) if nearer.max() > 0 else None


def histories(log: Log) -> list[History]:
    """Returns one for each seat. After a solo game, `plain` plays the same cards as the rival, and is listed second."""
    replay = Replay(log)
    game = replay.match.game
    readers = [_AnswerReader(game.board) for _ in log.header.seats]
    for number, entry, before, make_view in transitions(replay):
        if isinstance(entry.action, Build | BuildFerry | Upgrade | EndTurn) and not before.turn.building:
            reader, view = readers[entry.seat], make_view()
            reader.observe(view)
            later = (event for _, following in log.entries[number:] for event in following.events)
            if not before.turn.lost:
                reader.watch(view, list(takewhile(lambda event: not isinstance(event, TurnBegan), later)))
    end = game.position
    found = [
        reader.history(end.round if player.goal_met else None, seat == end.winner)
        for seat, (reader, player) in enumerate(zip(readers, end.players, strict=True))
    ]
    if len(found) > 1:
        return found
    baseline = _baseline(game.board, log, end.round)
    return [found[0]._replace(won=found[0].won and not baseline.won), baseline]


class _Baseline(Plain):
    def __init__(self) -> None:
        super().__init__()
        self.tracker = PhaseTracker()

    def act(self, view: View) -> Action:
        self.tracker.observe(view)
        return super().act(view)


def _baseline(board: Board, log: Log, to_beat: int) -> History:
    """`plain` draws the player's cards in their order, and then the others. Its own answers are not used."""
    events = chain(log.header.deal, *(entry.events for _, entry in log.entries))
    unseen = Counter(cards_in_play(board, log.header.cards))
    stacked: list[DeckCard] = []
    for event in events:
        if isinstance(event, Drew | EventDrawn) and event.card is not None and unseen[event.card] > 0:
            unseen[event.card] -= 1
            stacked.append(event.card)
    others = list(unseen.elements())
    Random(0).shuffle(others)
    bot = _Baseline()
    end = play_game(Board(board.file, logged_rules(log.header) | {"turn_limit": to_beat}), [bot], 0, stacked + others)
    met_in = None if end.winner is None else end.round
    return History([], bot.tracker.turns(met_in), met_in is not None and met_in < to_beat)
