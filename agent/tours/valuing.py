"""Scores tours by the learned value: minus the turns, from the start of this one, until the game is won."""

from typing import Any

import numpy as np

from agent.compiling import Floats
from agent.knowledge.features import FEATURES, Hand, describe_tours, prospects
from agent.knowledge.market import Trade, trade_of
from agent.knowledge.value import Value
from agent.routing.graph import Graph
from agent.tours.scoring import Decision, Scorer, Scores
from agent.tours.surveyor import Survey
from agent.tours.trains import way_to_faster_train
from crayonrails.rules import Train

_COLUMN = {name: index for index, name in enumerate(FEATURES)}


def is_familiar(value: Value, graph: Graph) -> bool:
    """Whether the value was trained on boards of this scale, with such trains. Beyond them it knows nothing."""
    trade, board = trade_of(graph), graph.board
    trains = [board.rules.trains[0]]
    while path := way_to_faster_train(board, trains[-1]):
        trains += path
    return all(value.has_seen(np.array(_setting(trade, train))) for train in trains)


def _setting(trade: Trade, train: Train) -> tuple[float, ...]:
    return trade.pay_per_step, trade.mean_steps, trade.mean_payout, train.speed, train.loads


class ValueScorer(Scorer):
    def __init__(self, value: Value | None, decision: Decision) -> None:
        """Without a `value` it scores as `Scorer` does, and only adds the features: that is how training starts."""
        super().__init__(decision)
        self._value = value
        view = decision.view
        self._trade = trade = trade_of(decision.surveyor.graph)
        self._common = np.zeros(len(FEATURES))
        setting = *_setting(trade, view.train), trade.usual_prospect, self.clock.idle_turns, view.me.at is None
        self._common[: len(setting)] = setting
        rival_nodes = decision.surveyor.network.rival_nodes
        self._common[_COLUMN["crowding"]] = np.count_nonzero(rival_nodes) / len(rival_nodes)
        self._loads = np.array([trade.good_index[good] for good in view.me.loads], np.int32)

    def scores(self, survey: Survey) -> Scores:
        legs, hauls, trade = self.decision.legs, survey.hauls, self._trade
        outlook = self.outlook(survey)
        outlook.joining[:] *= self.joining_scale
        goods = np.array([trade.good_index[good] for good in hauls.goods], np.int32)
        purse = self.decision.view.me.cash, self.to_earn
        hand = Hand(legs.hauls, legs.steps, legs.price, hauls.stop_city, hauls.stop_payout, goods, self._loads, *purse)
        tours, layouts, timed = survey.tours, survey.layouts, survey.forecast
        features, first_reached = self._common[None].repeat(len(tours), axis=0), np.full(len(tours), np.inf)
        describe_tours(trade.market, hand, tours, layouts, survey.begin, timed, outlook, features, first_reached)
        worth = -first_reached - self._value.turns_left(features) if self._value else super().scores(survey).worth
        return Scores(worth, outlook.joining[:, -1].round().astype(np.int32), features)

    def win_worth(self, turns: int) -> float:
        return -turns if self._value else super().win_worth(turns)

    def discard_worth(self) -> tuple[float, Floats | None]:
        view, market, graph = self.decision.view, self._trade.market, self.decision.surveyor.graph
        row, cash, acted = self._common.copy(), view.me.cash, view.position.turn.acted
        near = self.footing.near if self.footing.has_track else self.reach.from_nodes(graph.arcs.centre[graph.majors])
        row[_COLUMN["discards"] : _COLUMN["haulage"]] = (
            *(1, self.clock.now if acted else 0, self.short, min(cash, 80), max(25 - cash, 0)),
            *(min(cash, 30), self.short - self.to_earn, near.sum() / len(near)),
        )
        here: Any = market.landmark_of[self.reach.nearest_city(graph.node[view.me.at])] if view.me.at else np.int32(-1)
        aboard = np.zeros(market.load_worth.shape[1], bool)
        aboard[self._loads] = True
        prospects(market, near, here, here, aboard, float(min(cash, 80)), float(self.short), row)
        centrality = market.centrality[here] / self._trade.mean_steps
        row[_COLUMN["end_short"] : _COLUMN["crowding"]] = self.short, min(cash, 60), centrality
        if view.city and self._common[_COLUMN["crowding"]]:
            row[_COLUMN["astray"] :] = near[here]
        if self._value is None:
            return super().discard_worth()[0], row
        return -1 - acted - float(self._value.turns_left(row[None])[0]), row
