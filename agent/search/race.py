"""Decides among a few futures by sampling, and spends the samples on the close calls.

Each further card that is looked past corrects an estimate of the game's length. A correction is believed in part,
and less while it rests on few samples. Options that fall clearly behind drop out.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from agent.search.rollout import Rollout
from crayonrails.boardfile import Card
from crayonrails.graph.arrays import Floats


class DepthPrior(NamedTuple):
    """What is known of the correction from looking past one more card. All in turns."""

    size: float
    """How much it truly differs between options."""
    luck: float
    """How much one sample of it differs between them by chance."""
    trust: float
    enough: int
    """Samples after which the next level is the better buy."""


PRIORS = (DepthPrior(0.6, 0.9, 0.8, 36), DepthPrior(0.3, 0.9, 0.8, 150), DepthPrior(0.2, 1.0, 0.8, 100_000))
_BATCH = 6
_CONFIDENCE = 2.0


def race(
    futures: Sequence[Rollout], first: Floats, deals: Iterator[Sequence[Card]], may_go_on: Callable[[], bool]
) -> list[tuple[int, float]]:
    """Each future's index and by how many turns it trails, the best first. `first` is the estimates so far."""
    running = list(range(len(futures)))
    behind = first - first.min()
    # By level and sample: each future's correction.
    corrections: list[list[Floats]] = [[] for _ in PRIORS]
    while len(running) > 1:
        depth = next((at for at, level in enumerate(PRIORS, 1) if len(corrections[at - 1]) < level.enough), 0)
        taken = 0
        while depth and taken < _BATCH and may_go_on():
            cards, lengths = next(deals), np.zeros((depth + 1, len(futures)))
            lengths[0] = first
            for index in running:
                lengths[1:, index] = futures[index].lengths(cards, depth)
            for samples, correction in zip(corrections, np.diff(lengths, axis=0), strict=False):
                samples.append(correction)
            taken += 1
        if not taken:
            break
        estimates, doubt = first[running].copy(), 0.0
        for level, samples in zip(PRIORS, corrections, strict=True):
            weight = len(samples) / (len(samples) + (level.luck / level.size) ** 2)
            doubt += 2 * (1 - weight) * (level.trust * level.size) ** 2 * (len(samples) > 0 or level is PRIORS[1])
            if samples:
                estimates += level.trust * weight * np.mean(samples, axis=0)[running]
        behind[running] = estimates - estimates.min()
        # An option that answers the cards as the leader does has little left to show.
        gaps = np.array(corrections[0])[:, running] - np.array(corrections[0])[:, [running[estimates.argmin()]]]
        unlike = np.clip(gaps.std(axis=0) / PRIORS[0].luck, 1 / len(gaps), 1.5)
        reach = _CONFIDENCE * doubt**0.5 * unlike
        running = [index for index, within in zip(running, reach, strict=True) if behind[index] <= within]
        if len(gaps) >= 2 * _BATCH and not gaps.any():
            break
    return sorted(enumerate(behind.tolist()), key=lambda entry: (entry[0] not in running, entry[1]))
