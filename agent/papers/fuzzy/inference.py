"""Mamdani inference, for several cases at once: scikit-fuzzy's own controller takes milliseconds for each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from skfuzzy import centroid, interp_membership

from agent.papers.fuzzy.rules import HIGHEST, LOWEST, NEUTRAL, Rule, Term
from crayonrails.graph.arrays import Floats

_SCALE = np.linspace(LOWEST, HIGHEST, 201)
_RULES_SHOWN = 3


def _centroid_weights() -> tuple[Floats, Floats]:
    """Area and moment are linear in the degrees, so each sample's share of them is found once."""
    spikes = np.eye(len(_SCALE))
    areas = np.asarray(np.trapezoid(spikes, _SCALE), float)
    moments = np.array([centroid(_SCALE, spike) for spike in spikes]) * areas
    return areas, moments


_AREAS, _MOMENTS = _centroid_weights()


class Verdicts(NamedTuple):
    values: Floats
    """By case. NEUTRAL where no rule fires."""
    strengths: Floats
    """By rule and case."""
    rules: Sequence[Rule]

    def why(self, case: int) -> str:
        """The rules that fired most strongly."""
        strengths = self.strengths[:, case]
        fired = [index for index in np.argsort(-strengths, kind="stable")[:_RULES_SHOWN] if strengths[index] > 0]
        shown = (f"{self.rules[index]} ({strengths[index]:.2f}, line {self.rules[index].line})" for index in fired)
        return "; ".join(shown) or "no rule fires"


class Judge:
    """`and` is the minimum, a rule clips its verdict's set, and the result is the centre of mass of their union.

    With `crisp`, an input is wholly in a term from a degree of one half, and wholly out of it below.
    """

    def __init__(self, rules: Sequence[Rule], crisp: bool = False) -> None:
        self._rules = rules
        self._crisp = crisp
        self._terms = {condition.term for rule in rules for condition in rule.conditions}
        verdicts = list(dict.fromkeys(rule.verdict for rule in rules))
        self._sets = np.array([_degrees(term, _SCALE) for term in verdicts])
        self._concludes = np.array([[rule.verdict == term for rule in rules] for term in verdicts])

    def __call__(self, inputs: Mapping[str, Sequence[float]]) -> Verdicts:
        """Each input has one value for each case."""
        degrees = {term: _degrees(term, inputs[term.variable]) for term in self._terms}
        if self._crisp:
            degrees = {term: (degree >= 0.5).astype(float) for term, degree in degrees.items()}
        strengths = np.array(
            [
                np.minimum.reduce([1 - degrees[term] if negated else degrees[term] for term, negated in conditions])
                for conditions, _, _ in self._rules
            ]
        )
        heights = (self._concludes[:, :, None] * strengths).max(axis=1)
        union = np.minimum(heights[:, :, None], self._sets[:, None]).max(axis=0)
        area = union @ _AREAS
        values = np.divide(union @ _MOMENTS, area, out=np.full(len(area), NEUTRAL), where=area > 0)
        # Rounded, so that equal verdicts tie on every machine.
        return Verdicts(values.round(6), strengths, self._rules)


def _degrees(term: Term, values: Floats | Sequence[float]) -> Floats:
    degrees: Floats = interp_membership(term.corners, term.degrees, values, zero_outside_x=False)
    return degrees
