import pytest

from crayonrails import BadInput, Board, load_board
from maps.catalogue import generated
from maps.generator.board import generate_board
from maps.summary import summarise


@pytest.fixture(scope="module")
def usual_boards():
    return [load_board(f"generated:{seed}") for seed in range(6)]


def test_a_seed_gives_one_board_in_every_process(run_map, tmp_path):
    assert run_map("generated:7:30x40", "--out", "seven.json").returncode == 0
    assert load_board(tmp_path / "seven.json").file == load_board("Generated: 7 : 30X40").file
    assert generated("8:30x40").terrain != generated("7:30x40").terrain


def test_the_usual_size_matches_the_published_games(usual_boards):
    for summary in map(summarise, usual_boards):
        assert 1800 <= summary.mileposts <= 2300
        assert summary.cities == {"major": 7, "medium": 23, "small": 30}
        assert 0.2 <= summary.terrain["mountain"] <= 0.25
        assert summary.terrain["alpine"] > 0
        assert summary.crossings["river"] >= 8
        assert summary.crossings["lake"] + summary.crossings["inlet"] > 0
        assert (summary.deck.cards, summary.events) == (147, 20)
        assert summary.deck.mean_payout == pytest.approx(24.6, rel=0.15)


def test_there_are_usually_small_cities_beyond_a_ferry(usual_boards):
    with_islanders = 0
    for board in usual_boards:
        mainland = board.reachable_from([board.majors[0].at], lambda _, is_ferry: not is_ferry)
        sizes = {city.size for city in board.file.cities if city.at not in mainland}
        assert sizes <= {"small"}
        with_islanders += bool(sizes)
    assert with_islanders >= 5


@pytest.mark.parametrize("seed", range(20))
def test_the_smallest_size_always_works(seed):
    assert len(Board(generate_board(seed, 24, 24, cards=30)).majors) == 4


def test_a_large_board_has_few_majors_and_more_time():
    board = load_board("generated:1:180x180")
    assert len(board.terrain) > 17_000
    assert (len(board.majors), len(board.cities), board.rules.turn_limit) == (12, 180, 900)


def test_a_start_can_be_funded_on_a_wide_land_with_few_cities():
    deck = summarise(Board(generate_board(1, 150, 150, cities=12))).deck
    assert deck.opening_cards > deck.cards / 5


@pytest.mark.parametrize(("cities", "cards"), [(12, 30), (110, 400)])
def test_the_counts_can_be_chosen(cities, cards):
    board = Board(generate_board(3, cities=cities, cards=cards))
    assert (len(board.cities), len(board.file.cards)) == (cities, cards)


@pytest.mark.parametrize(
    ("argument", "complaint"),
    [
        ("seven", "write generated:SEED"),
        ("-1", "write generated:SEED"),
        ("1:60", "write generated:SEED"),
        ("9" * 5000, "write generated:SEED"),
        ("1:23x60", "24 to 1,000 columns, not 23"),
        ("1:60x1001", "24 to 1,000 rows, not 1,001"),
        ("1:1000x1000", "400,000 columns × rows, not 1,000,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_argument_is_one_short_line(argument, complaint):
    with pytest.raises(BadInput, match=complaint) as caught:
        generated(argument)
    assert len(str(caught.value)) < 160


@pytest.mark.parametrize("counts", [{"cities": 11}, {"cities": 121}, {"cards": 29}, {"cards": 20_001}])
def test_a_count_beyond_the_limits_is_refused(counts):
    with pytest.raises(BadInput, match=next(iter(counts))):
        generate_board(1, **counts)
