"""The timeline is a second, faster model of a turn. It must name the turn and the cost that the referee arrives at."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from agent.core.enumeration import ABOARD, SOURCE
from agent.htn.executor import Executor
from agent.routing.network import EdgeWeights, Network
from agent.routing.router import Router
from agent.tours.evaluator import TourEvaluator, turn_state
from agent.tours.hauls import Hauls
from agent.tours.one_card import OneCard
from crayonrails import events
from crayonrails.boardfile import Area, DockStrike, Ferry, Flood, Fog, RailStrike, Snow, Storm
from crayonrails.graph.arrays import Graph
from crayonrails.position import ActiveEvent
from tests.agent.seats import Seated, game_with, only, view_of
from tests.staging import CITIES, MIDWAY, ROWS, end_turns, lay, lay_ferry, of_kind, river, terrain

FERRY = Ferry("Sound", ((8, 4), (11, 4)), 4)
EVENTS = (
    Snow("Snow", Area(3, ("Midway",)), ("mountain",)),
    Fog("Fog", Area(2, ("Hamlet",))),
    Storm("Storm", Area(1, coast=FERRY.ends)),
    DockStrike("Strike", Area(3, ("Beta", "Gamma"))),
    RailStrike("Rail strike"),
    Flood("Flood", "Wide"),
)


class Recorder(OneCard):
    """Builds flat out, as the timeline does, and keeps the forecast for each plan."""

    def __init__(self, board):
        super().__init__(TourEvaluator(Router(Network(Graph(board), EdgeWeights()))))
        self.forecasts = []

    def choose_tour(self, view):
        plan = super().choose_tour(view)
        if plan.stops:
            timed = self.evaluator.simulate(view, plan, turn_state(view))
            self.forecasts.append((math.ceil(timed.reached[0, -1] - 1e-9), int(timed.cost[0, -1])))
        return plan

    def upgrade(self, view, plan):
        return None


def random_position(rng):
    marks = {(rng.randrange(16), rng.randrange(ROWS)): "^" for _ in range(40)}
    if has_strait := rng.random() < 0.4:
        marks |= {(column, row): " " for column in (9, 10) for row in range(ROWS)}
    rules = {key: rng.random() < 0.5 for key in ("borrowing", "ferry_step")}
    rules |= {"half_rate_rounding": rng.choice(["up", "down"]), "right_of_access": "section"}
    start, source, destination = rng.choice(CITIES[:3]), *rng.sample(CITIES, 2)
    game = game_with(
        [only(source.goods[0], destination.name, 90)],
        cash=rng.choice([0, 5, 12, 25, 60]),
        at=start.at,
        players=2,
        terrain=terrain(marks),
        ferries=(FERRY,),
        crossings=(river("Wide", 5),),
        events=EVENTS,
        rules=rules,
    )
    if rng.random() < 0.6:
        lay(game, 1, (3, 2), (8, 2), (8, 4))
        if has_strait:
            lay_ferry(game, 1, FERRY)
    for card in rng.sample(range(len(EVENTS)), rng.choice([0, 1, 2])):
        drawer = rng.randrange(2)
        game.position.active_events += (ActiveEvent(card, drawer, 1 if drawer else rng.choice([1, 2])),)
    game.apply_weather()
    game.position.players[0].debt = rng.choice([0, 7]) * rules["borrowing"]
    return game


def play_to_the_delivery(game):
    """Returns the forecasts and the events, or None if the hand is given up."""
    chooser, news, found = Recorder(game.board), [], []
    executor = Executor(chooser, None)
    while not of_kind(found, events.Delivered):
        news = game.apply(0, executor.next_action(view_of(game, 0, news)))
        if not chooser.forecasts:
            return None
        found += news
        news += end_turns(game) if game.position.turn.seat else []
    return chooser.forecasts, found


@pytest.mark.parametrize("seed", range(3))
def test_the_timeline_names_the_turn_and_the_cost_of_a_delivery(seed, monkeypatch):
    # It is held only for later turns, so the player may do better than the forecast.
    monkeypatch.setattr("agent.tours.evaluator._DETOUR_RESERVE", 0)
    rng, seen = random.Random(seed), Counter()
    for _ in range(150):
        game = random_position(rng)
        me, first_round = game.position.players[0], game.position.round
        worth, hindered = me.cash - me.debt, bool(game.position.active_events)
        # A route may rent a ferry one way and build it for the way back. Then the rent never falls due.
        if (played := play_to_the_delivery(game)) and game.track.ferry_owners.get(FERRY.ends) != (1, 0):
            forecasts, found = played
            turns = game.position.round - first_round + 1
            assert forecasts[0] == (turns, worth + 90 - (me.cash - me.debt))
            seen.update({type(event) for event in found} | ({"hindered"} if hindered else set()))
    assert all(seen[kind] >= 3 for kind in (events.RentPaid, events.Crossed, events.Borrowed, "hindered"))


def test_the_timeline_repays_debt_from_a_payout_before_it_builds_on():
    hand = [only("Coal", "Midway", 21), only("Coal", "Beta", 15)]
    game = game_with(hand, cash=0, at=(3, 2), loads=["Coal", "Coal"], rules={"borrowing": True})
    lay(game, 0, (3, 2), MIDWAY)
    me, view, evaluator = game.position.players[0], view_of(game, 0), Recorder(game.board).evaluator
    me.debt = view.me.debt = 20
    evaluator.network.sync(view)
    hauls = Hauls(evaluator.graph, view)
    first, second = 2 * np.flatnonzero(hauls.rows[:, SOURCE] == ABOARD)
    tour = np.array([[first, second, first + 1, second + 1, -1, -1]], np.int32)
    forecast = evaluator.evaluate(view, hauls, tour, np.array(evaluator.origins(view), np.int32)).forecast

    found = Seated(game, "greedy").play_until(count=2)
    assert of_kind(found, events.Borrowed)
    assert forecast.cost[0, -1] == -20 + 21 + 15 - (me.cash - me.debt)
