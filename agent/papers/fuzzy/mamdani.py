"""Mamdani inference with centroid defuzzification, for several cases at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from agent.papers.fuzzy.rules import MAX_VERDICT, MIN_VERDICT, NEUTRAL, FuzzyRule
from crayonrails.graph.arrays import Floats

_RULES_SHOWN = 3

# A sampled membership function is a sum of triangles, one on each sample, so its area and its moment are linear in
# the samples. The triangles at the two ends are halves, whose centroids lie a third of a step inwards.
_UNIVERSE, _STEP = np.linspace(MIN_VERDICT, MAX_VERDICT, 201, retstep=True)
_AREAS = _STEP * np.r_[0.5, np.ones(len(_UNIVERSE) - 2), 0.5]
_MOMENTS = _AREAS * np.r_[MIN_VERDICT + _STEP / 3, _UNIVERSE[1:-1], MAX_VERDICT - _STEP / 3]


class Inference(NamedTuple):
    verdicts: Floats
    """The crisp output for each case. It is `NEUTRAL` where no rule fires."""
    strengths: Floats
    """The firing strengths, by rule and case."""
    rules: Sequence[FuzzyRule]

    def explain(self, case: int) -> str:
        """Quotes the rules that fired most strongly."""
        strengths = self.strengths[:, case]
        fired = [index for index in np.argsort(-strengths, kind="stable")[:_RULES_SHOWN] if strengths[index] > 0]
        shown = (f"{self.rules[index]} ({strengths[index]:.2f}, line {self.rules[index].line})" for index in fired)
        return "; ".join(shown) or "no rule fires"


class MamdaniSystem:
    """`and` is the minimum, each rule clips its output set, and the verdict is the centroid of their union.

    With `crisp`, each degree of membership becomes 1 from one half upwards, and 0 below that.
    """

    def __init__(self, rules: Sequence[FuzzyRule], crisp: bool = False) -> None:
        self._rules, self._crisp = rules, crisp
        self._terms = {condition.term for rule in rules for condition in rule.conditions}
        outputs = list(dict.fromkeys(rule.verdict for rule in rules))
        self._output_sets = np.array([np.interp(_UNIVERSE, term.corners, term.degrees) for term in outputs])
        self._concludes = np.array([[rule.verdict == term for rule in rules] for term in outputs])

    def infer(self, cases: Sequence[Mapping[str, float]]) -> Inference:
        """Each case maps the inputs' names to their values."""
        inputs = {name: [case[name] for case in cases] for name in cases[0]}
        degrees = {term: np.interp(inputs[term.variable], term.corners, term.degrees) for term in self._terms}
        if self._crisp:
            degrees = {term: (degree >= 0.5).astype(float) for term, degree in degrees.items()}
        strengths = np.array(
            [
                np.minimum.reduce([1 - degrees[term] if negated else degrees[term] for term, negated in conditions])
                for conditions, _, _ in self._rules
            ]
        )
        heights = (self._concludes[:, :, None] * strengths).max(axis=1)
        union = np.minimum(heights[:, :, None], self._output_sets[:, None]).max(axis=0)
        area = union @ _AREAS
        centroids = np.divide(union @ _MOMENTS, area, out=np.full(len(area), NEUTRAL), where=area > 0)
        # Rounding makes equal verdicts tie on every machine.
        return Inference(centroids.round(6), strengths, self._rules)
