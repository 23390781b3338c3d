"""Tunes a bot's parameters by CMA-ES. All candidates of a generation play the same deals."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from cmaes import CMA

from agent.training.self_play import SelfPlayRunner
from crayonrails.graph.arrays import Floats

_POPULATION = 32
_MAX_SIGMAS = 6.0
"""Without this bound, a parameter that hardly matters would drift without end."""
_MAX_OVER_MEDIAN = 1.6
"""A game counts as no longer than this, so that one disaster does not outweigh a generation."""

Parameters = dict[str, float]
_Play = Callable[[list[Parameters], int], list[int]]


def tune(play: _Play, sigmas: Mapping[str, float], games: int, seed: int, runner: SelfPlayRunner) -> Parameters:
    """Each parameter starts at 0. `play(candidates, deal)` returns their turns on a numbered deal, and must pickle."""

    def parameters(point: Floats) -> Parameters:
        return {name: float(sigma * value) for (name, sigma), value in zip(sigmas.items(), point, strict=True)}

    generations = max(round((games / _POPULATION) ** 0.5), 1)
    deals = max(games // _POPULATION // generations, 1)
    bounds = np.tile([-_MAX_SIGMAS, _MAX_SIGMAS], (len(sigmas), 1))
    optimizer = CMA(np.zeros(len(sigmas)), 1.0, bounds, seed=seed % 2**32, population_size=_POPULATION)
    means = []
    for generation in range(generations):
        points = [optimizer.ask() for _ in range(_POPULATION)]
        candidates = list(map(parameters, points))
        jobs = [partial(play, candidates, generation * deals + deal) for deal in range(deals)]
        turns = np.array(runner.run(f"generation {generation + 1} of {generations}", jobs, list[int], candidates))
        relative = np.minimum(turns / np.median(turns, axis=1, keepdims=True), _MAX_OVER_MEDIAN)
        optimizer.tell(list(zip(points, relative.mean(axis=0).tolist(), strict=True)))
        means.append(optimizer.mean)
    # The mean wanders with the luck of the deals, so its later positions are averaged.
    return parameters(np.mean(means[len(means) // 2 :], axis=0))
