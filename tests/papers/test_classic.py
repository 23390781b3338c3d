"""The two things that `classic` learns: which heuristic to search with, and which city to go to in each phase."""

from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import pytest

from agent.core import astar
from agent.models.store import load_weights
from agent.papers.classic import train_phases
from agent.papers.classic.bot import ByPhase, Classic
from agent.papers.classic.chooser import Phases, Preference, _HaulScorer
from agent.papers.classic.train_selector import TABLE_COLUMN, choices, fit_selector, sample_searches
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.routing.heuristics import PORTFOLIO
from agent.routing.selector import FEATURES, TreeNode, legs_of_tour
from agent.tours.hauls import Hauls
from agent.training.boards import TrainingConfig
from agent.training.self_play import SelfPlayRunner
from crayonrails import load_board
from crayonrails.hexgrid import hex_distance
from crayonrails.local import play_game
from crayonrails.system.files import read_json
from tests.agent.seats import Seated, only, view_of
from tests.staging import ALPHA, lay, put_train, staged

BOARDS = [load_board(name, {"events": False}) for name in ("north-america", "generated:1")]
STORED = Path(__file__).parents[1] / "stored" / "weights-1"
BUILT = FEATURES.index("built_share")


@pytest.fixture(scope="module")
def searches():
    """On each board, from games of one to six players."""
    return [sample_searches([board] * 6, seed=1) for board in BOARDS]


def outcome(selector, searches):
    picks = np.arange(len(searches.features)), choices(selector, searches)
    return searches.expanded[picks].mean(), searches.excess[picks].mean()


def as_if_built(share, searches):
    features = searches.features.copy()
    features[:, BUILT] = share
    return searches._replace(features=features)


def test_the_shipped_selector_expands_far_fewer_nodes_than_any_heuristic_that_is_as_accurate(searches):
    for held_out in searches:
        nodes, excess = outcome(load_weights("selector", TreeNode), held_out)
        fixed_nodes, fixed_excess = held_out.expanded.mean(axis=0), held_out.excess.mean(axis=0)
        assert excess < fixed_excess[TABLE_COLUMN] + 0.005
        assert 2 * nodes < fixed_nodes[TABLE_COLUMN]
        assert nodes < fixed_nodes[fixed_excess <= excess].min()


def test_the_shipped_selector_is_careful_on_a_sparse_board_and_quick_on_a_crowded_one(searches):
    sparse, crowded = (
        outcome(load_weights("selector", TreeNode), as_if_built(share, searches[0])) for share in (0.06, 0.4)
    )
    assert sparse[0] > 1.2 * crowded[0]
    assert sparse[1] < 0.8 * crowded[1]


def test_a_selector_fitted_on_one_board_saves_nodes_on_another(searches):
    selector = fit_selector(searches[1])
    assert outcome(selector, searches[1])[1] <= outcome("table", searches[1])[1]
    nodes, excess = outcome(selector, searches[0])
    table_nodes, table_excess = outcome("table", searches[0])
    assert 2 * nodes < table_nodes
    assert excess < table_excess + 0.01


def test_fitting_finds_the_built_share_at_which_the_best_heuristic_changes(searches):
    features, hex_column = searches[0].features, list(PORTFOLIO).index("hex")
    median = np.median(features[:, BUILT])
    expanded = np.full_like(searches[0].expanded, 100)
    expanded[:, hex_column] = np.where(features[:, BUILT] <= median, 50, 500)
    selector = fit_selector(searches[0]._replace(expanded=expanded, weight=np.ones_like(expanded)))
    assert (selector.feature, selector.at_most) == ("built_share", "hex")
    assert selector.threshold == pytest.approx(median, abs=0.001)


def test_in_a_game_the_search_gets_the_heuristics_that_the_selector_picks(monkeypatch):
    used, route_tours = [], astar.route_tours

    def watch(board, costs, scratch, origins, behind, cities, formulas, *rest):
        used.append(set(formulas.ravel().tolist()) - {astar.NO_HEURISTIC})
        route_tours(board, costs, scratch, origins, behind, cities, formulas, *rest)

    monkeypatch.setattr(astar, "route_tours", watch)
    play_game(BOARDS[0], [Classic() for _ in range(5)], 0)
    early, late = (Counter(formula for tour in part for formula in tour) for part in (used[:20], used[-20:]))
    assert early[astar.TABLE] > late[astar.TABLE] == 0
    assert late[astar.JUNCTION] > 0


def solo_game(phases, board, deal):
    return play_game(board, [PlanningBot(AStar(), ByPhase(phases))], deal)


def test_the_shipped_phases_beat_the_untrained_ones_on_the_same_deals():
    learned = load_weights("phases", Phases)
    saved = [
        solo_game(Phases(), board, deal).round - solo_game(learned, board, deal).round
        for board in BOARDS
        for deal in range(30)
    ]
    assert fmean(saved) > 1.5


@pytest.mark.parametrize("field", Preference.__struct_fields__)
def test_every_weight_changes_the_play(field):
    changed = Preference(**{field: getattr(Preference(), field) + 1})
    both = (Phases(), Phases(changed, changed, changed))
    assert any(len({repr(solo_game(each, BOARDS[0], deal).players) for each in both}) == 2 for deal in range(8))


def test_training_learns_a_different_weight_for_each_phase_from_noisy_games(monkeypatch):
    def turns(config, candidates, deal):
        """A stand-in for the games, in which track should be dear early and cheap late."""
        rng = Random(deal)
        prices = [(each.early.track_price, each.late.track_price) for each in map(train_phases._phases, candidates)]
        return [60 + 8 * ((early - 0.8) ** 2 + (late - 0.1) ** 2) + rng.gauss(0, 7) for early, late in prices]

    monkeypatch.setattr(train_phases, "_turns", turns)
    phases = train_phases.train_phases(TrainingConfig(None, 4000, 0), SelfPlayRunner())
    assert (phases.early.track_price, phases.late.track_price) == pytest.approx((0.8, 0.1), abs=0.25)


def staged_classic():
    """It has track from Alpha towards Beta, and a rival has some near Beta."""
    game = staged(2, [only("Coal", "Beta", 40 + more) for more in range(20)])
    lay(game, 0, (3, 2), (7, 2))
    lay(game, 1, (8, 3), (10, 3))
    put_train(game, 0, ALPHA)
    evaluator, view = Seated(game, "classic").bot.chooser.evaluator, view_of(game, 0)
    evaluator.network.sync(view)
    return evaluator, view


def test_phases_stored_with_three_weights_keep_their_formula():
    evaluator, view = staged_classic()
    graph, late = evaluator.graph, read_json(STORED / "phases.json", Phases).late
    hauls = Hauls(graph, view)
    source, city = (graph.cities[index].at for index in hauls.stop_city[:2])
    track = [graph.mileposts[node] for node in np.flatnonzero(evaluator.network.own_nodes)]
    gaps = sum(min(hex_distance(at, own) for own in track) for at in (source, city))
    length = 1 + hex_distance(source, city) + late.approach * hex_distance(ALPHA, source) + late.new_track * gaps
    score, _ = _HaulScorer(evaluator, view, hauls, late, graph.hex_distances).score([0])
    assert score == pytest.approx(hauls.stop_payout[1] ** late.richness / length)


def test_a_leg_has_every_feature_that_a_stored_selector_may_test():
    evaluator, _ = staged_classic()
    graph = evaluator.graph
    alpha, beta = graph.city_index["Alpha"], graph.city_index["Beta"]
    out, back = legs_of_tour(evaluator.network, graph.node[ALPHA], [alpha, beta, -1, alpha, -1], steer=True)
    far = hex_distance(ALPHA, graph.cities[beta].at)
    assert {name: getattr(out, name) for name in FEATURES} == {
        "built_share": (5 + 3) / len(graph.mileposts),
        "earlier_legs": 0,
        "steered": True,
        "distance": far,
        "network_size": 5,
        "gap": hex_distance((7, 2), graph.cities[beta].at),
        "rivals_nearby": 3,
    }
    assert (back.stop, back.earlier_legs, back.steered, back.distance) == (3, 1, False, far)
    assert read_json(STORED / "selector.json", TreeNode).pick(out) == "hex"
