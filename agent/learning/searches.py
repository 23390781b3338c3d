"""Samples the searches that real games call for, and runs each with every heuristic of the portfolio."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agent.bots.stock import Plain
from agent.compiling import Floats
from agent.learning.boards import seats_for
from agent.learning.self_play import played_match
from agent.routing.heuristics import PORTFOLIO
from agent.routing.selector import Situation, situation
from crayonrails import Action, BadInput, Board, View
from crayonrails.referee.deck import random_stream
from crayonrails.rules import MAX_PLAYERS

_SAMPLED_SHARE = 0.1


class Searches(NamedTuple):
    """The arrays are by search, and by heuristic in the portfolio's order."""

    situations: list[Situation]
    expanded: Floats
    excess: Floats
    """The share by which the path is heavier than the lightest."""
    seconds: Floats
    looking_seconds: Floats
    """By search: the time that sizing up its situation takes."""

    @classmethod
    def joined(cls, parts: Sequence["Searches"]) -> "Searches":
        situations, *arrays = zip(*parts, strict=True)
        return cls([seen for part in situations for seen in part], *map(np.concatenate, arrays))


Sample = tuple[Situation, float, list[tuple[int, int, float]]]


class _Sampler(Plain):
    """Now and then, routes from its train to a source or a city of one of its demands."""

    def __init__(self, samples: list[Sample]) -> None:
        super().__init__()
        self._samples = samples

    def act(self, view: View) -> Action:
        action = super().act(view)
        if self.rng.random() < _SAMPLED_SHARE:
            self._sample(view)
        return action

    def _sample(self, view: View) -> None:
        surveyor = self.chooser.surveyor
        demand = self.rng.choice(self.rng.choice(view.hand))
        source = surveyor.graph.city_index[self.rng.choice(view.board.sources[demand.good]).name]
        destination = surveyor.graph.city_index[demand.city]
        city, then = self.rng.choice([(source, destination), (destination, -1)])
        start = self.rng.choice(surveyor.origins(view))
        surveyor.network.tables.current([source, destination])
        outcomes = []
        for heuristic in PORTFOLIO:
            started = time.perf_counter()
            route = surveyor.router.route(start, city, then, heuristic)
            if route is None or not len(route.arcs):
                return
            outcomes.append((route.expanded, route.weight, time.perf_counter() - started))
        started = time.perf_counter()
        seen = situation(surveyor.network, start, city, then >= 0)
        self._samples.append((seen, time.perf_counter() - started, outcomes))


def sample_searches(boards: Sequence[Board], seed: int) -> Searches:
    """From one game on each board, with one to six players in turn."""
    Plain.warm_up()
    samples: list[Sample] = []
    for game, board in enumerate(boards):
        players = seats_for(board, game % MAX_PLAYERS + 1)
        deal = random_stream(seed, "searches", game).getrandbits(64)
        played_match(board, [_Sampler(samples) for _ in range(players)], deal)
    if not samples:
        raise BadInput("the games were too short to learn from; play more of them")
    situations, looking_seconds, outcomes = zip(*samples, strict=True)
    expanded, weight, seconds = np.array(outcomes).transpose(2, 0, 1)
    excess = weight / weight.min(axis=1, keepdims=True) - 1
    return Searches(list(situations), expanded, excess, seconds, np.array(looking_seconds))
