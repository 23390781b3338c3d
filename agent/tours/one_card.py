"""The chooser of `greedy`."""

import numpy as np

from agent.tours.chooser import NOTHING_FUNDED, Chooser, better_train, leaves_working_cash
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan
from agent.tours.settings import DIRECT, THRIFTY
from crayonrails.view import View


class OneCard(Chooser):
    """Serves the one demand that earns most for each turn it takes."""

    def choose_tour(self, view: View) -> Plan:
        hauls = Hauls(self.evaluator.graph, view)
        for style in (DIRECT, THRIFTY):
            batch = self.evaluator.evaluate_singles(view, hauls, style)
            safe = leaves_working_cash(view, batch)
            if safe.any():
                rate = np.where(safe, batch.gain / (1 + batch.forecast.reached[:, -1]), -np.inf)
                best = int(rate.argmax())
                plan = self.evaluator.plan(batch, best)
                return plan._replace(reasons=(f"earns {rate[best]:.1f} a turn: {self.describe(view, plan)}",))
        return NOTHING_FUNDED

    def upgrade(self, view: View, plan: Plan) -> str | None:
        train = better_train(view, for_room=False)
        return train if train and self.can_spare_upgrade(view, plan, train) else None
