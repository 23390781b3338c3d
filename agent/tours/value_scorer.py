"""Scores a tour by the learned value. The score is minus the turns until the win, from the start of this turn."""

from typing import Any

import numpy as np

from agent.core.demand import DemandModel, demand_model_of
from agent.core.features import FEATURES, HandArrays, next_card_features, tour_features
from agent.core.value import ValueNetwork
from agent.tours.evaluator import TourBatch
from agent.tours.scorer import DecisionContext, Scorer, Scores
from agent.tours.trains import upgrade_path
from crayonrails.graph.arrays import Floats, Graph
from crayonrails.rules import Train

_COLUMN = {name: index for index, name in enumerate(FEATURES)}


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
        self._common = np.zeros(len(FEATURES))
        known = *_board_features(model, view.train), model.usual_prospect, self.turn.idle_turns, view.me.at is None
        self._common[: len(known)] = known
        rival_nodes = decision.evaluator.network.rival_nodes
        self._common[_COLUMN["crowding"]] = np.count_nonzero(rival_nodes) / len(rival_nodes)
        self._loads = np.array([model.good_index[good] for good in view.me.loads], np.int32)

    def scores(self, batch: TourBatch) -> Scores:
        distances, hauls, model = self.decision.distances, batch.hauls, self._model
        stats = self.network_stats(batch)
        stats.joining[:] *= self.joining_scale
        goods = np.array([model.good_index[good] for good in hauls.goods], np.int32)
        matrices = distances.hauls, distances.steps, distances.price
        money = self.decision.view.me.cash, self.to_earn
        hand = HandArrays(*matrices, hauls.stop_city, hauls.stop_payout, goods, self._loads, *money)
        tours, paths, forecast = batch.tours, batch.paths, batch.forecast
        features, first_reached = self._common[None].repeat(len(tours), axis=0), np.full(len(tours), np.inf)
        tour_features(model.arrays, hand, tours, paths, batch.begin, forecast, stats, features, first_reached)
        worth = -first_reached - self._value.turns_left(features) if self._value else super().scores(batch).worth
        return Scores(worth, stats.joining[:, -1].round().astype(np.int32), features)

    def win_worth(self, turns: int) -> float:
        return -turns if self._value else super().win_worth(turns)

    def discard_worth(self) -> tuple[float, Floats | None]:
        view, demand, graph = self.decision.view, self._model.arrays, self.decision.evaluator.graph
        row, cash, acted = self._common.copy(), view.me.cash, view.position.turn.acted
        majors = graph.arcs.centre[graph.majors]
        cost_to = self.goal.cost_to if self.goal.has_track else self.landmarks.from_nodes(majors)
        row[_COLUMN["discards"] : _COLUMN["haulage"]] = (
            *(1, self.turn.now if acted else 0, self.cash_needed, min(cash, 80), max(25 - cash, 0)),
            *(min(cash, 30), self.cash_needed - self.to_earn, cost_to.sum() / len(cost_to)),
        )
        here: Any = np.int32(-1)
        if view.me.at:
            here = demand.landmark_of[self.landmarks.nearest_city(graph.node[view.me.at])]
        aboard = np.zeros(demand.load_worth.shape[1], bool)
        aboard[self._loads] = True
        next_card_features(demand, cost_to, here, here, aboard, float(min(cash, 80)), float(self.cash_needed), row)
        centrality = demand.centrality[here] / self._model.mean_steps
        row[_COLUMN["end_short"] : _COLUMN["crowding"]] = self.cash_needed, min(cash, 60), centrality
        if view.city and self._common[_COLUMN["crowding"]]:
            row[_COLUMN["astray"] :] = cost_to[here]
        if self._value is None:
            return super().discard_worth()[0], row
        return -1 - acted - float(self._value.turns_left(row[None])[0]), row
