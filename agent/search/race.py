"""A racing algorithm: samples the options on common cards, and drops those that fall clearly behind.

Looking past each further card corrects the estimate of the game's length. The mean correction is shrunk towards zero,
and more so while it rests on few samples.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from agent.search.rollout import Rollout
from crayonrails.graph.arrays import Floats, Ints


class DepthPrior(NamedTuple):
    """The prior for the correction from looking past one more card. Standard deviations are in turns."""

    signal_sd: float
    """How much the true correction differs between options."""
    noise_sd: float
    """How much one sample of it differs between options by chance."""
    shrinkage: float
    max_samples: int
    """After this many samples, a sample at the next depth is worth more."""


PRIORS = (DepthPrior(0.6, 0.9, 0.8, 36), DepthPrior(0.3, 0.9, 0.8, 150), DepthPrior(0.2, 1.0, 0.8, 100_000))
_BATCH = 6
_CONFIDENCE = 2.0


def race(
    rollouts: Sequence[Rollout], initial: Floats, deals: Iterator[Ints], may_go_on: Callable[[], bool]
) -> list[tuple[int, float]]:
    """Returns each rollout's index and the turns by which it trails, with the best first.

    `initial` holds the estimates before any sampling. Sampling stops when `may_go_on` returns False.
    """
    running = list(range(len(rollouts)))
    behind = initial - initial.min()
    # For each depth and sample, the correction of each rollout.
    corrections: list[list[Floats]] = [[] for _ in PRIORS]
    while len(running) > 1:
        depth = next((at for at, prior in enumerate(PRIORS, 1) if len(corrections[at - 1]) < prior.max_samples), 0)
        taken = 0
        while depth and taken < _BATCH and may_go_on():
            cards, lengths = next(deals), np.zeros((depth + 1, len(rollouts)))
            lengths[0] = initial
            for index in running:
                lengths[1:, index] = rollouts[index].lengths(cards, depth)
            for samples, correction in zip(corrections, np.diff(lengths, axis=0), strict=False):
                samples.append(correction)
            taken += 1
        if not taken:
            break
        estimates, variance = initial[running].copy(), 0.0
        for prior, samples in zip(PRIORS, corrections, strict=True):
            weight = len(samples) / (len(samples) + (prior.noise_sd / prior.signal_sd) ** 2)
            if samples or prior is PRIORS[1]:
                variance += 2 * (1 - weight) * (prior.shrinkage * prior.signal_sd) ** 2
            if samples:
                estimates += prior.shrinkage * weight * np.mean(samples, axis=0)[running]
        behind[running] = estimates - estimates.min()
        # An option whose samples follow the leader's closely is unlikely to overtake it.
        gaps = np.array(corrections[0])[:, running] - np.array(corrections[0])[:, [running[estimates.argmin()]]]
        spread = np.clip(gaps.std(axis=0) / PRIORS[0].noise_sd, 1 / len(gaps), 1.5)
        margins = _CONFIDENCE * variance**0.5 * spread
        running = [index for index, margin in zip(running, margins, strict=True) if behind[index] <= margin]
        if len(gaps) >= 2 * _BATCH and not gaps.any():
            break
    return sorted(enumerate(behind.tolist()), key=lambda entry: (entry[0] not in running, entry[1]))
