import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.sparse import coo_array
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from agent.bots.stock import Plain, Swift
from agent.papers.biome.bot import Biomes
from agent.papers.biome.clustering import (
    ClusteringSettings,
    cluster,
    conditional_entropy,
    entropy,
    nearest_neighbours,
    s_score,
)
from agent.papers.biome.observations import ATTRIBUTES, observe
from agent.papers.biome.regions import find_regions
from agent.papers.biome.ward import constrained_ward
from agent.parts.planning_bot import PlanningBot
from crayonrails import BadInput, load_board
from crayonrails.actions import Place
from crayonrails.arena import Arena, Entrant, named_entrants, schedule
from crayonrails.boardfile import City, Demand
from crayonrails.bot import Budget, find_bot
from crayonrails.referee.game import Game, new_deck
from maps.areas import connected_parts
from tests.agent.seats import Seated
from tests.staging import COLUMNS, ROWS, terrain, tiny_board

METHODS = ["gcc", "gac", "places", "attributes"]


@pytest.fixture(scope="module")
def america():
    return load_board("north-america", {"events": False})


def actions(board, make, games=3):
    with Arena(0) as arena:
        records = arena.play(schedule(board, [Entrant("bot", make)], games), keep_logs=True)
    assert all(record.won_by_play and not record.players[0].refused_actions for record in records)
    return [json.loads(line)["action"] for record in records for line in record.log.splitlines()[1:]]


@pytest.mark.parametrize("seed", range(4))
def test_ward_merges_as_scikit_learn_does(seed):
    rng = np.random.default_rng(seed)
    points, near = rng.normal(size=(200, 3)), nearest_neighbours(rng.uniform(size=(200, 2)), 7)
    links = np.column_stack((np.arange(200).repeat(7), near.ravel()))
    linked = coo_array((np.ones(len(links)), tuple(links.T)), shape=(200, 200)).toarray()
    expected = AgglomerativeClustering(6, connectivity=linked).fit_predict(points)
    assert adjusted_rand_score(expected, constrained_ward(points, links, 6)) == 1


def test_the_measures_of_known_divisions():
    attributes, places = np.array([[1.0], [1], [0], [0]]), np.array([[0.0, 0], [1, 0], [2, 0], [3, 0]])
    assert entropy(attributes, np.array([0, 0, 1, 1])) == 0
    assert entropy(attributes, np.array([0, 1, 0, 1])) == pytest.approx(2)
    assert conditional_entropy(attributes, np.array([0, 1, 0, 1])) == pytest.approx(1)
    assert s_score(places, np.array([0, 0, 1, 1])) == pytest.approx(1 / 3)


def test_gcc_keeps_like_ranges_apart_and_gac_joins_them():
    ranges = [{(col, row) for col in cols for row in range(ROWS)} for cols in (range(4), range(COLUMNS - 4, COLUMNS))]
    board = tiny_board(terrain=terrain(dict.fromkeys(ranges[0] | ranges[1], "^")))
    seen = observe(board)
    seen = seen._replace(attributes=seen.attributes[:, [ATTRIBUTES.index("mountain")]])
    by_gcc, by_gac = (
        dict(zip(board.terrain, cluster(seen, each), strict=True))
        for each in (ClusteringSettings("gcc", 3), ClusteringSettings("gac", 2))
    )
    assert all({at for at in by_gcc if by_gcc[at] == by_gcc[min(land)]} == land for land in ranges)
    assert by_gac[0, 5] == by_gac[COLUMNS - 1, 5] != by_gac[8, 5]


def test_both_methods_lie_between_the_baselines(america):
    found = {method: find_regions(america, method, 8) for method in METHODS}
    for method in ("gcc", "gac"):
        assert found[method].entropy < found["places"].entropy
        assert found[method].s_score > found["attributes"].s_score
    by_city = {city: region for region in found["gcc"].regions for city in region.cities}
    assert by_city["Denver"].name.startswith("mountains")
    assert by_city["New York"].richness > 1 > by_city["Denver"].richness


def test_an_island_joins_a_region_of_the_mainland():
    board = load_board("generated:3:36x36")
    mainland, *islands = connected_parts(board.terrain)
    assert islands
    assert find_regions(board, "gcc", 1).regions[0].mileposts == tuple(board.terrain)
    assert len(mainland) < len(board.terrain)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [(".",), ("....", "..")])
def test_a_board_smaller_than_the_count_is_divided(method, rows):
    card = (Demand("Coal", "Only", 0),) * 3
    board = tiny_board(terrain=rows, cities=(City("Only", (0, 0), "major", ("Coal",)),), cards=(card,) * 3)
    found = find_regions(board, method, 8).regions
    assert sorted(at for region in found for at in region.mileposts) == sorted(board.terrain)


@pytest.mark.parametrize("stock", [Plain, Swift], ids=["formula", "value"])
def test_each_credit_changes_the_play_and_nothing_else_does(america, stock):
    def with_part(**settings):
        return actions(america, partial(PlanningBot, Biomes(**settings), *stock.parts))

    without = actions(america, stock)
    assert with_part(track_credit=0, start_credit=0) == without
    assert with_part(track_credit=1, start_credit=0) != without
    assert with_part(method="gac", track_credit=0, start_credit=40) != without


def test_a_high_credit_moves_the_start_to_a_richer_region(america):
    richness = {city: each.richness for each in find_regions(america, "gac", 8).regions for city in each.cities}

    def starts(credit):
        for seed in range(9, 13):
            seated = Seated(Game(america, 1, new_deck(america, seed)), "biome")
            seated.bot.parts = (*Plain.parts, Biomes("gac", track_credit=0, start_credit=credit))
            seated.bot.prepare(america)
            seated.play_until(most_turns=20)
            placed = next(action for action in seated.actions if isinstance(action, Place))
            yield richness[america.describe(placed.at)]

    assert sum(starts(40)) > sum(starts(0))


def test_the_reasons_name_the_regions(america):
    told = []
    Seated(Game(america, 1, new_deck(america, 1)), "biome", explain=told.append).play_until()
    text = "\n".join(map(str, told))
    assert "for a start in " in text
    assert "for the regions of its next sections: " in text


def test_it_joins_any_chooser_at_a_full_table(tmp_path):
    names = ["biome"]
    for chooser in ("rulebook", "one-card", "look-ahead"):
        (path := tmp_path / f"{chooser}.toml").write_text(
            f'knowledge = ["biomes", "value"]\nchooser = "{chooser}"\n[biomes]\nmethod = "gac"'
        )
        names.append(str(path))
    board = load_board("generated:2:44x44", {"cash_to_win": 80, "majors_to_win": 2})
    with Arena(0) as arena:
        (record,) = arena.play(schedule(board, named_entrants(names, Budget(samples=10)), 1))
    assert record.won_by_play
    assert [(player.refused_actions, player.failure) for player in record.players] == [(0, None)] * 4


def test_a_bad_setting_is_named(tmp_path):
    (path := tmp_path / "mine.toml").write_text('knowledge = "biomes"\n[biomes]\nregions = 0')
    with pytest.raises(BadInput, match=r"mine\.toml: \[biomes\]: .*regions"):
        find_bot(str(path))


def test_the_command_lists_and_draws_the_regions_without_the_train_extra(tmp_path):
    script = "import sys; sys.modules['sklearn'] = None; import run_agent; run_agent.main()"
    arguments = ["map", "simple", "--regions", "--region-count", "5", "--svg", str(tmp_path / "a.svg"), "--json"]
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=Path(__file__).parents[2], capture_output=True, check=True
    )
    found = json.loads(result.stdout)["division"]["regions"]
    assert (len(found), sum(len(region["mileposts"]) for region in found)) == (5, 1320)
    picture = ElementTree.parse(tmp_path / "a.svg")
    assert len({path.get("fill") for path in picture.find(".//*[@id='regions']")}) == 5
    assert all(region["name"] in "".join(picture.find(".//*[@id='key']").itertext()) for region in found)
