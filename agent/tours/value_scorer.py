"""Scores a tour by the learned value. The score is minus the turns until the win, from the start of this turn."""

import numpy as np

from agent.core.demand import DemandModel, demand_model_of
from agent.core.features import CROWDING, FEATURES, discard_features, tour_features
from agent.core.value import ValueNetwork
from agent.tours.evaluator import TourBatch
from agent.tours.scorer import DecisionContext, Scorer, Scores
from agent.tours.trains import upgrade_path
from crayonrails.graph.arrays import Floats, Graph
from crayonrails.rules import Train


def is_in_training_range(value: ValueNetwork, graph: Graph) -> bool:
    """Whether the value was trained on boards of this scale and with such trains. It is unreliable on others."""
    model, board = demand_model_of(graph), graph.board
    trains = [board.rules.trains[0]]
    while path := upgrade_path(board, trains[-1]):
        trains += path
    return all(value.has_seen(np.array(_board_features(model, train))) for train in trains)


def _board_features(model: DemandModel, train: Train) -> tuple[float, ...]:
    return model.pay_per_step, model.mean_steps, model.mean_payout, train.speed, train.loads


class ValueScorer(Scorer):
    def __init__(self, value: ValueNetwork | None, decision: DecisionContext) -> None:
        """Without a `value` it scores as `Scorer` does and only adds the features, which is how training starts."""
        super().__init__(decision)
        self._value = value
        view = decision.view
        self._model = model = demand_model_of(decision.evaluator.graph)
        self.common = np.zeros(len(FEATURES))
        """The features that all options share."""
        known = *_board_features(model, view.train), model.usual_prospect, self.turn.idle_turns, view.me.at is None
        self.common[: len(known)] = known
        rival_nodes = decision.evaluator.network.rival_nodes
        self.common[CROWDING] = np.count_nonzero(rival_nodes) / len(rival_nodes)

    def scores(self, batch: TourBatch) -> Scores:
        stats, count = self.network_stats(batch, self.joining_scale), len(batch.tours)
        features, waits = self.common[None].repeat(count, axis=0), np.full(count, np.inf)
        player = self._model.arrays, self.decision.hand, self.turn.cash, self.to_earn
        tour_features(*player, batch.tours, batch.paths, batch.begin, batch.forecast, stats, features, waits)
        worth = -waits - self._value.turns_left(features) if self._value else super().scores(batch).worth
        return Scores(worth, stats.joining[:, -1].round().astype(np.int32), features)

    def win_worth(self, turns: int) -> float:
        return -turns if self._value else super().win_worth(turns)

    def discard_worth(self) -> tuple[float, Floats | None]:
        view, graph, row = self.decision.view, self.decision.evaluator.graph, self.common.copy()
        majors, acted = graph.arcs.centre[graph.majors], view.position.turn.acted
        cost_to = self.goal.cost_to if self.goal.has_track else self.landmarks.from_nodes(majors)
        place = self.decision.hand.stock, graph.node[view.me.at] if view.me.at else -1, cost_to
        money = self.turn.cash, self.to_earn, self.cash_needed - self.to_earn
        discard_features(self._model.arrays, self.landmarks.arrays, *place, self.turn, acted, money, row)
        if self._value is None:
            return super().discard_worth()[0], row
        return -1 - acted - float(self._value.turns_left(row[None])[0]), row
