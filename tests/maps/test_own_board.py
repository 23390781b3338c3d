"""A new author's way from a draft to a board that plays."""

import json
from pathlib import Path

import pytest

from crayonrails import BadInput, load_board
from crayonrails.boardfile import DockStrike, Flood, Storm
from maps.balance import describe_balance, measure_balance
from maps.check import cautions
from maps.draft import draft_board, with_new_cards, with_new_events
from tests.staging import CITIES, card, tiny_board

DRAFT = Path(__file__).parents[2] / "examples" / "ireland.json"


def test_a_draft_says_how_to_get_its_cards():
    with pytest.raises(BadInput, match="the board has 0; `crayonrails map --new-cards` makes them"):
        load_board(DRAFT)


def test_the_example_becomes_a_board_that_plays(run_map, tmp_path):
    arguments = "--new-cards", "--new-events", "--out", "mine.json", "--balance", "--games", 3, "--players", 2
    report = json.loads(run_map(DRAFT, *arguments, "--bot", "greedy", "--workers", 0, "--json").stdout)
    board = load_board(tmp_path / "mine.json")
    assert (len(board.file.cards), board.file.chips["Peat"], board.file.rules) == (60, 3, {})
    assert {DockStrike, Flood, Storm} <= set(map(type, board.file.events))
    assert cautions(board) == []
    assert sum(report["balance"]["wins_by_seat"]) == 3
    assert sum(report["balance"]["starts"].values()) == 6


def test_new_cards_replace_those_that_no_longer_fit(document):
    document["cities"][1]["name"] = "Lodz"
    file = with_new_cards(draft_board(document, {}, keep_cards=False), 1, 12).file
    assert {demand.city for each in file.cards for demand in each} == {"Capital", "Lodz", "Port Royal"}


def test_cards_need_a_good(document):
    for city in document["cities"]:
        city.pop("goods", None)
    with pytest.raises(BadInput, match="none produces a good"):
        with_new_cards(draft_board(document, {}, keep_cards=False), 1, None)


def test_a_board_with_no_coast_and_few_cities_gets_events(document):
    events = with_new_events(draft_board(document, {}, keep_cards=True), 1).file.events
    assert not {DockStrike, Storm} & set(map(type, events))
    assert with_new_events(tiny_board(), 1).event_areas


def test_check_lists_every_mistake_and_loading_counts_them(document, save, run_map):
    document["terrain"][1] = "..x... ..."
    document["cities"][1]["at"] = [6, 1]
    document["cities"][2]["goods"] = ["Fsh"]
    document["crossings"][0]["edges"] = [[[0, 0], [5, 0]]]
    document["cards"] = []
    result = run_map(save(document), "--check")
    assert result.stdout.splitlines() == [
        "terrain: 'x' at row 1, column 2 is not '.', '^', 'A' or a space",
        "city 'Łódź': there is no milepost at [6, 1] (column, row): "
        "the terrain has a space there; the nearest is [5, 1]",
        "city 'Port Royal': unknown good 'Fsh'; did you mean 'Fish'? (each good is listed under chips)",
        "crossing 'Brook': [0, 0] and [5, 0] are not neighbours; [0, 0] touches [0, 1], [1, 0]",
    ]
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    with pytest.raises(BadInput, match=r"column 2 .* \(and 4 more, which `crayonrails map --check` lists\)$"):
        load_board(save(document))


def test_cautions_name_what_may_spoil_a_game():
    walls = tuple(((7, 6), near) for near in ((8, 6), (7, 7), (6, 7), (6, 6)))
    found = cautions(tiny_board(barriers=walls, cards=(card(payout=90), card(), card())))
    assert found[0].startswith("city 'Hamlet' at [7, 6]: only 2 of its edges")
    assert "cards: 3 are enough for only 1 of the 6 players" in found
    assert "cards: none asks for 'Wool'" in found
    assert any(each.startswith("card 1: Coal to Midway pays 90, where") for each in found)


def test_the_report_finds_a_lopsided_board():
    board = tiny_board(cards=(card(payout=60),) * 12, rules={"majors_to_win": 2})
    balance = measure_balance(board, "plain", players=1, games=10, seed=1, workers=0)
    assert balance.stops_by_city.keys() == {city.name for city in CITIES}
    assert balance.mean_income >= 200 + balance.mean_building
    text = describe_balance(balance)
    for finding in ("games are short", "too many trains start at Alpha", "never delivered: Corn", "never served: "):
        assert f"! {finding}" in text


def test_the_report_finds_a_board_that_cannot_be_won():
    balance = measure_balance(tiny_board(rules={"start_cash": 0, "turn_limit": 5}), "plain", 2, 2, 1, 0)
    assert (balance.unfinished, balance.mean_turns) == (2, None)
    assert "2 games had no winner" in describe_balance(balance)
