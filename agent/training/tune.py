"""Tunes a bot's constants by CMA-ES. All candidates of a generation play the same deals."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from cmaes import CMA

from agent.training.pool import Pool
from crayonrails.graph.arrays import Floats

_POPULATION = 32
_FURTHEST = 6.0
"""In spreads. A constant that hardly matters would otherwise drift without end."""
_WORST_OVER_MEDIAN = 1.6
"""A game counts as no longer than this, so that one disaster does not outweigh a generation."""

Constants = dict[str, float]


def tune(
    play: Callable[[list[Constants], int], list[int]], spreads: Mapping[str, float], games: int, seed: int, pool: Pool
) -> Constants:
    """Each constant starts at 0. `play(candidates, deal)` gives their turns on a numbered deal, and must pickle."""

    def constants(point: Floats) -> Constants:
        return {name: float(spread * value) for (name, spread), value in zip(spreads.items(), point, strict=True)}

    generations = max(round((games / _POPULATION) ** 0.5), 1)
    deals = max(games // _POPULATION // generations, 1)
    bounds = np.tile([-_FURTHEST, _FURTHEST], (len(spreads), 1))
    optimizer = CMA(np.zeros(len(spreads)), 1.0, bounds, seed=seed % 2**32, population_size=_POPULATION)
    means = []
    for generation in range(generations):
        points = [optimizer.ask() for _ in range(_POPULATION)]
        jobs = [partial(play, list(map(constants, points)), generation * deals + deal) for deal in range(deals)]
        turns = np.array(pool.run(f"generation {generation + 1} of {generations}", jobs))
        relative = np.minimum(turns / np.median(turns, axis=1, keepdims=True), _WORST_OVER_MEDIAN)
        optimizer.tell(list(zip(points, relative.mean(axis=0).tolist(), strict=True)))
        means.append(optimizer.mean)
    # The mean wanders with the luck of the deals, so its later positions are averaged.
    return constants(np.mean(means[len(means) // 2 :], axis=0))
