import statistics
import subprocess
import sys
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest

from crayonrails import BadInput, load_board
from crayonrails.hexgrid import to_plane
from maps.drawing.picture import draw_board
from maps.plane import nearest_place
from maps.serialize import board_text
from maps.sources.north_america import build_north_america, project
from maps.sources.simple import build_simple
from maps.summary import summarise


@pytest.mark.parametrize("build", [build_north_america, build_simple])
def test_the_source_builds_the_shipped_file(build):
    file = build()
    assert board_text(file) == (files("maps") / "boards" / f"{file.name}.json").read_text(encoding="utf-8")


def test_the_manuals_picture_is_current(north_america):
    picture = Path(__file__).parents[2] / "docs" / "images" / "north-america.svg"
    assert picture.read_text(encoding="utf-8") == draw_board(north_america)


def test_north_america_has_the_published_scale(north_america):
    summary = summarise(north_america)
    assert summary.mileposts == pytest.approx(2100, rel=0.03)
    assert summary.cities == {"major": 7, "medium": 23, "small": 30}
    assert 0.20 <= summary.terrain["mountain"] <= 0.25
    assert 0 < summary.terrain["alpine"] <= 0.02
    assert (summary.goods, summary.chips, summary.crossings["river"], summary.deck.cards) == (32, 96, 12, 147)
    assert north_america.rules.majors_to_win == 6


def test_north_america_pays_like_the_published_deck(north_america):
    deck = summarise(north_america).deck
    assert deck.mean_payout == pytest.approx(24.6, rel=0.01)
    assert deck.payout_deviation == pytest.approx(12, rel=0.05)
    for fit, base, rate in ((deck.by_price, 1.2, 0.75), (deck.by_steps, 1.0, 0.97)):
        assert deck.mean_payout == pytest.approx(base + rate * fit.mean_distance, rel=0.05)
        assert fit.rate == pytest.approx(rate, rel=0.05)
        assert 0.9 < fit.r_squared < 0.97
    by_rank = zip(*(sorted(demand.payout for demand in card) for card in north_america.file.cards), strict=True)
    assert [statistics.fmean(payouts) for payouts in by_rank] == pytest.approx([13, 23, 37], abs=1)


def test_north_america_has_the_usual_events(north_america):
    kinds = Counter(type(card).__name__ for card in north_america.file.events)
    strikes = {"DockStrike": 1, "InlandStrike": 1, "RailStrike": 1}
    assert kinds == strikes | {"Tax": 1, "Derailment": 5, "Snow": 4, "Fog": 1, "Flood": 3, "Storm": 3}


@pytest.mark.parametrize(
    ("position", "is_land"),
    [
        pytest.param((27, 81.2), True, id="Florida"),
        pytest.param((25, 111.3), True, id="Baja California"),
        pytest.param((20, 89), True, id="Yucatán"),
        pytest.param((43.5, 84.6), True, id="Michigan"),
        pytest.param((25, 90), False, id="Gulf of Mexico"),
        pytest.param((27, 110.6), False, id="Gulf of California"),
        pytest.param((47.6, 87.5), False, id="Lake Superior"),
        pytest.param((43, 87), False, id="Lake Michigan"),
        pytest.param((44.8, 82.3), False, id="Lake Huron"),
        pytest.param((41.8, 81.2), False, id="Lake Erie"),
        pytest.param((43.7, 77.8), False, id="Lake Ontario"),
    ],
)
def test_north_america_has_its_landmarks(north_america, position, is_land):
    assert (nearest_place(project(position)) in north_america.terrain) == is_land


def test_a_city_stands_near_its_true_position(north_america):
    assert to_plane(north_america.cities["Denver"].at) == pytest.approx(project((39.7, 105.0)), abs=0.6)


@pytest.mark.parametrize("name", ["simple:3", "north-america:../x"])
def test_a_shipped_board_takes_no_argument(name):
    with pytest.raises(BadInput, match="takes nothing after a colon"):
        load_board(name)


def test_loading_a_shipped_board_imports_no_numerical_library():
    script = "import sys, crayonrails; crayonrails.load_board(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
