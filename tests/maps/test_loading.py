"""Board and deck files as people write them."""

import json
import pickle
import re
import unicodedata
from pathlib import Path

import pytest

from crayonrails import BadInput, load_board
from crayonrails.loader.load import load_deck
from crayonrails.system.files import MAX_FILE_BYTES, MAX_JSON_VALUES
from maps.deck import generate_cards
from maps.drawing.picture import draw_board
from maps.serialize import board_text
from maps.summary import summarise


def change(document, place, value):
    *parents, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in parents:
        document = document[key]
    document[last] = value


def complaint_about(path):
    with pytest.raises(BadInput) as caught:
        load_board(path)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    return message


@pytest.mark.parametrize(
    ("place", "value", "complaint"),
    [
        ("format", 2, "format must be 1, not 2"),
        ("ferrys", [], "unknown key 'ferrys'; did you mean 'ferries'"),
        ("rules", {"start_csh": 60}, "did you mean 'start_cash'"),
        ("rules", {"majors_to_win": 2}, "the board has 1 major"),
        ("rules", {"half_rate_rounding": "\ud800"}, "half_rate_rounding must be down or up"),
        ("terrain.1", "..x.......", "'x' at row 1, column 2"),
        ("cities.0.size", "small", "the board has none"),
        ("cities.1.size", "huge", "city 'Łódź': size must be major, medium or small"),
        ("cities.1.at", [40, 2], "city 'Łódź': there is no milepost at [40, 2]"),
        ("cities.1.at", [2, 2], "'Capital' and 'Łódź' overlap at [2, 2]"),
        ("cities.1.name", "CAPITAL", "'CAPITAL' is listed twice"),
        ("cities.1.goods", ["Iron Or"], "city 'Łódź': unknown good 'Iron Or'; did you mean 'Iron Ore'"),
        ("cities.2.goods", [], "card 1: no city produces 'Fish'"),
        ("terrain", ["...... ..."] * 5, "city 'Łódź': no track or ferry can join it"),
        ("chips.Fish", 0, 'chips: "Fish" must be a whole number from 1 to 1,000, not 0'),
        ("crossings.0.edges", [[[0, 0], [5, 0]]], "crossing 'Brook': [0, 0] and [5, 0] are not neighbours"),
        ("barriers", [[[9, 0], [10, 0]]], "barriers: there is no milepost at [10, 0]"),
        ("ferries", [{"name": "Punt", "ends": [[0, 0], [0, 0]], "cost": 4}], "ferry 'Punt': both ends"),
        ("ferries", [{"name": "Punt", "ends": [[0, 0], [5, 0]], "cost": 21}], "'Punt': cost must be a whole number"),
        ("chips", {f"good {number}": 1 for number in range(101)}, "101 goods are more than the limit of 100"),
        ("cards", [], "a hand takes 3 cards"),
        ("cards.1", [], "card 2: it must be a list of 3 demands"),
        ("cards.1.0.city", "Port Loyal", "card 2: unknown city 'Port Loyal'; did you mean 'Port Royal'"),
        ("cards.2.1.payout", -1, "card 3, demand 2: payout must be a whole number from 0"),
        ("events.0.river", "Nile", "event 'High water': unknown crossing 'Nile'"),
        ("events.0", {"kind": "fog", "name": "Mist", "area": {"radius": 2}}, "event 'Mist': its area names no city"),
    ],
)
def test_a_broken_board_gives_one_line_that_names_the_place(document, save, place, value, complaint):
    change(document, place, value)
    assert complaint in complaint_about(save(document))


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"", "not JSON at line 1"),
        (b'{\n"format": 1,\n}', "comma before"),
        (b"\n // mine\n{}", "not JSON at line 2, column 2: JSON has no comments"),
        (b'{"format": 1, "format": 1}', "'format' appears twice"),
        ('{\n"name": "Québec"}'.encode("latin-1"), "line 2 is not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=["empty", "comma", "comment", "repeated key", "latin-1", "deep"],
)
def test_a_file_that_is_not_json_gives_one_line(tmp_path, data, complaint):
    (path := tmp_path / "board.json").write_bytes(data)
    assert complaint in complaint_about(path)


def test_a_missing_file_gives_one_line(tmp_path):
    assert "No such file" in complaint_about(tmp_path / "absent.json")


def test_a_tilde_that_names_no_user_is_part_of_the_name():
    with pytest.raises(BadInput, match=r"~my board\.json: No such file"):
        load_board("~my board.json")


def test_a_file_may_have_just_the_limit_of_bytes(document, tmp_path):
    (path := tmp_path / "board.json").write_bytes(json.dumps(document).encode().ljust(MAX_FILE_BYTES))
    assert load_board(path).name == "tiny"
    path.write_bytes(path.read_bytes() + b" ")
    assert "larger than the limit of 64 MiB" in complaint_about(path)


def test_a_file_of_too_many_values_is_refused_before_it_is_parsed(tmp_path):
    (path := tmp_path / "board.json").write_bytes(b"[" * MAX_JSON_VALUES)
    assert "nested too deeply" in complaint_about(path)
    path.write_bytes(b"[" * (MAX_JSON_VALUES + 1))
    assert "more than the limit of 10,000,000 keys and values" in complaint_about(path)


def test_a_deck_may_have_just_the_limit_of_cards(document, save):
    board = load_board(save(document))
    assert len(load_deck(save([0] * 20_000, "deck.json"), board)) == 20_000
    with pytest.raises(BadInput, match="a list of at most 20,000, not a list of 20,001"):
        load_deck(save(["junk"] * 20_001, "deck.json"), board)


def test_a_board_is_sent_as_its_file_and_keeps_its_rules():
    board = load_board("simple", {"fast_game": True, "start_cash": 80})
    sent = pickle.loads(data := pickle.dumps(board))
    assert (sent.file, sent.rules, sent.links) == (board.file, board.rules, board.links)
    assert len(data) < 2 * len(pickle.dumps(board.file))


def test_a_misspelt_board_gets_a_suggestion():
    with pytest.raises(BadInput, match="did you mean 'north-america'"):
        load_board("north-amercia")


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"terrain.0": "..........  .."}, id="an island that nothing reaches"),
        pytest.param({"terrain.0": "....", "terrain.4": ""}, id="rows of unequal length"),
        pytest.param({"cards.0.1.city": "Łódź", "cards.0.1.good": "Fish"}, id="a card that repeats itself"),
        pytest.param({"cards.0.0.city": "Port Royal"}, id="a demand for a city's own product"),
        pytest.param({"cities.0.at": [0, 0]}, id="a major without a full ring"),
        pytest.param({"crossings.0.edges": []}, id="a river with no edges"),
    ],
)
def test_an_untidy_board_loads_draws_and_gets_a_deck(document, save, changes):
    for place, value in changes.items():
        change(document, place, value)
    board = load_board(save(document))
    assert summarise(board).mileposts == len("".join(document["terrain"]).replace(" ", ""))
    assert "Łódź" in draw_board(board)
    assert len(generate_cards(board, 1, 5)) == 5


def test_a_barrier_does_not_block_a_ferry(document, save):
    document["terrain"] = ["...... ...", "...... ...", "..........", "..... ....", "...... ..."]
    document["barriers"] = [[[6, 2], near] for near in ([7, 2], [6, 3])]
    assert "no track or ferry can join it" in complaint_about(save(document))
    document["ferries"] = [{"name": "Punt", "ends": [[6, 2], [7, 2]], "cost": 4}]
    board = load_board(save(document))
    assert (7, 2) not in board.links[6, 2]
    assert board.ferry_links[6, 2][7, 2].price == 4


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(document, save, tmp_path):
    plain = save(document)
    (windows := tmp_path / "my board.JSON").write_bytes(b"\xef\xbb\xbf" + plain.read_bytes().replace(b"\n", b"\r\n"))
    assert load_board(windows).file == load_board(plain).file


def test_the_spelling_of_a_reference_changes_nothing(document, save):
    tidy = load_board(save(document)).file
    change(document, "cards.0.0.city", unicodedata.normalize("NFD", "ŁÓDŹ"))
    change(document, "cards.0.1.good", " iron  ore")
    change(document, "cities.2.goods", ["FISH"])
    change(document, "events.0.river", "brook")
    assert load_board(save(document)).file == tidy


def test_an_installed_name_ignores_letter_case(north_america):
    assert load_board("North America").file == north_america.file


def test_a_deck_names_its_bad_card(document, save):
    board = load_board(save(document))
    assert load_deck(save([document["cards"][0], 0], "deck.json"), board) == (board.file.cards[0], 0)
    with pytest.raises(BadInput, match=r"deck\.json: card 2: the board has no event card 1"):
        load_deck(save([document["cards"][0], 1], "deck.json"), board)


def test_the_peers_board_loads_and_survives_saving(peer_board_path, save):
    board = load_board(peer_board_path)
    assert (len(board.terrain), len(board.cities), len(board.ferries)) == (1711, 61, 8)
    assert load_board(save(json.loads(board_text(board.file)))).file == board.file


def test_the_manuals_example_is_a_valid_board(save):
    manual = (Path(__file__).parents[2] / "docs" / "boards.md").read_text(encoding="utf-8")
    example = re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1]
    assert load_board(save(json.loads(example))).ferries


def test_letter_case_and_whole_numbers_with_a_point_change_nothing(document, save):
    tidy = load_board(save(document)).file
    document["Cities"] = document.pop("cities")
    document["Cities"][0] = {"Name": "Capital", "AT": [1.0, 2], "size": " Major"}
    document["events"][0] = {"Kind": "FLOOD", "name": "High water", "river": "Brook"}
    assert load_board(save(document)).file == tidy
    assert load_board(save(document | {"rules": {"Start cash": 60.0}})).rules.start_cash == 60


@pytest.mark.parametrize(
    ("place", "value", "complaint"),
    [
        ("cities.1.at", "9, 2", """city 'Łódź': at must be a milepost, [column, row], not "9, 2\""""),
        ("cities.1.goods", "Iron Ore", "city 'Łódź': goods must be a list of at most 20, not \"Iron Ore\""),
        ("cities.1", {"at": [9, 2], "size": "small"}, "city 2: the key 'name' is missing"),
        ("cities.1.good", ["Fish"], "city 'Łódź': unknown key 'good'; did you mean 'goods'?"),
        ("cities.1.Size", "small", "city 'Łódź': the key 'size' appears twice"),
        ("cities.1.at", [9, 5], "the terrain has 5 rows, counted from 0; the nearest is [9, 4]"),
        ("terrain.2", 7, "terrain: row 2 must be text of at most 1,000 characters, not 7"),
        ("crossings.0.edges", [[2, 0]], "crossing 'Brook', edge 1: each of its ends must be a milepost"),
        ("events.0.kind", "quake", "event 'High water': kind must be dock_strike, inland_strike,"),
        ("events.0", {"kind": "fog", "name": "Mist", "area": {"radius": 51}}, "'Mist', area: radius must be a whole"),
    ],
)
def test_a_value_of_the_wrong_shape_is_explained_in_the_files_terms(document, save, place, value, complaint):
    change(document, place, value)
    assert complaint in complaint_about(save(document))
