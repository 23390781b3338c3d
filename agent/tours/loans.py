"""The way out for a player with no cash and `borrowing`: a first network, built on loans.

A loan is repaid twice over, so the first deliveries seldom cover their track. They are an investment all the same, and
what matters is to leave credit for the next one.
"""

import numpy as np

from agent.tours.evaluator import TourEvaluator
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan
from crayonrails.view import View

_LEAST_RETURN = 0.5
"""The share of its cost, interest included, that a delivery must pay back."""
_MOST_DEBT = 24
"""After a delivery that makes a loss. It leaves a credit of 8."""


def delivery_on_credit(evaluator: TourEvaluator, view: View) -> Plan | None:
    """The single delivery that leaves the player best off, if it is worth the loan."""
    batch = evaluator.evaluate_singles(view, Hauls(evaluator.graph, view))
    gain, cost = batch.gain, batch.forecast.cost[:, -1]
    is_bearable = (gain + cost >= _LEAST_RETURN * cost) & (view.me.debt - view.me.cash - gain <= _MOST_DEBT)
    worthwhile = batch.funded & ((gain > 0) | is_bearable)
    if not worthwhile.any():
        return None
    plan = evaluator.plan(batch, int(np.where(worthwhile, gain, -np.inf).argmax()))
    return plan._replace(reasons=("cash is short, and this delivery is worth a loan",))
