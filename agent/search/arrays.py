"""Turns a planner's position into the arrays of `agent.core.state`."""

from functools import cache, lru_cache

import numpy as np

from agent.core.demand import demand_model_of
from agent.core.hand import goods_of
from agent.core.state import PlayerState, RolloutModel, game_lengths
from agent.core.value import ValueNetwork
from agent.routing.network import EdgeWeights, Network
from agent.routing.router import Router
from agent.tours import hazards
from agent.tours.planner import TourPlanner
from agent.tours.scorer import WIN_MARGIN
from agent.tours.settings import DIRECT
from agent.tours.trains import upgrade_path
from agent.tours.value_scorer import ValueScorer
from agent.tours.warmup import TOY_VALUE, load_router
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.graph.distances import DistanceRows
from crayonrails.graph.jit import announcing_compilation
from crayonrails.rules import UPGRADE_PRICE
from crayonrails.view import View


def to_arrays(
    planner: TourPlanner, view: View, value: ValueNetwork, kept_tours: int
) -> tuple[RolloutModel, PlayerState]:
    """The planner's router must be a fork, which has room for every city's distances. The arrays share its memory."""
    evaluator, me = planner.evaluator, view.me
    graph, distances, goods = evaluator.graph, evaluator.network.distances, goods_of(evaluator.graph)
    table = distances.rows_for(range(len(graph.cities)))
    _, decision = planner.decision(view)
    scorer, hand = ValueScorer(value, decision), decision.hand
    path = upgrade_path(view.board, view.train)
    train, price = path[-1] if path else view.train, UPGRADE_PRICE * len(path)
    model = RolloutModel(
        graph=graph.arcs,
        sources=goods.sources,
        landmarks=scorer.landmarks.arrays,
        demand=demand_model_of(graph).arrays,
        value=value.arrays,
        features=scorer.common,
        params=scorer.score_params()._replace(to_win=-float(WIN_MARGIN)),
        kept_tours=kept_tours,
        cash_to_win=view.position.cash_to_win,
        joining_scale=scorer.joining_scale,
        may_discard=view.board.rules.allows_discard(view.position.cards_left),
        upgrade=(train.speed, train.loads, price, float(planner.settings.upgrade_cash + price - UPGRADE_PRICE)),
        calm=_no_events(graph),
        table=table,
        band=distances.band,
        spare_table=DistanceRows(evaluator.router.spare_rows, table.row_of),
        known=np.empty(len(graph.cities), np.int32),
        workspace=evaluator.router.workspace,
        buffers=evaluator.router.path_buffers(2 * kept_tours),
    )
    cost_to = scorer.goal.cost_to[None]
    if not scorer.goal.has_track:
        cost_to = np.vstack((cost_to, scorer.landmarks.from_nodes(graph.arcs.centre[graph.majors])))
    state = PlayerState(
        cards=goods.encode(view.hand),
        stock=hand.stock,
        capacity=view.train.loads,
        turn=scorer.turn,
        turns_played=view.position.round - 1,
        acted=view.position.turn.acted,
        node=graph.node[me.at] if me.at else -1,
        behind=evaluator.arc_behind(view),
        origins=hand.nodes[hand.first_origin :],
        costs=evaluator.costs_for(view, DIRECT),
        conditions=evaluator.conditions(view),
        strike_turns=hazards.strikes(graph, view),
        cost_to=cost_to,
        inbound=distances.inbound,
        laid=np.empty(0, np.int32),
    )
    return model, state


@cache
def load_rollout_kernels() -> None:
    """Only a bot that looks ahead compiles these, since they take as long as all the others."""
    planner, view = load_router(lambda graph: Router(Network(graph, EdgeWeights())).fork())
    model, state = to_arrays(planner, view, TOY_VALUE, 2)
    with announcing_compilation():
        game_lengths(model, state, state.cards, 1)


@lru_cache(maxsize=8)
def _no_events(graph: Graph) -> Ints:
    return np.zeros((len(graph.tail), 3), np.int32)
