"""Finds a first delivery for a player who has no cash but may borrow.

A loan is repaid twice over, so the first deliveries seldom cover their track. They are still an investment, as long as
they leave credit for the next delivery.
"""

import numpy as np

from agent.tours.evaluator import TourEvaluator
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan
from crayonrails.view import View

_MIN_RETURN = 0.5
"""The share of its cost, including interest, that a delivery must pay back."""
_MAX_DEBT = 24
"""The most debt that a delivery at a loss may leave, so that a credit of 8 remains."""


def delivery_on_credit(evaluator: TourEvaluator, view: View) -> Plan | None:
    """Returns the single delivery that leaves the player best off, if it is worth the loan."""
    batch = evaluator.evaluate_singles(view, Hauls(evaluator.graph, view))
    gain, cost = batch.gain, batch.forecast.cost[:, -1]
    is_bearable = (gain + cost >= _MIN_RETURN * cost) & (view.me.debt - view.me.cash - gain <= _MAX_DEBT)
    worthwhile = batch.funded & ((gain > 0) | is_bearable)
    if not worthwhile.any():
        return None
    plan = evaluator.plan(batch, int(np.where(worthwhile, gain, -np.inf).argmax()))
    return plan._replace(reasons=("cash is short, and this delivery is worth a loan",))
