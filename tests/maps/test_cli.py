import json

import pytest

from crayonrails import load_board
from crayonrails.loader.load import deck_files, load_deck
from maps.deck import generate_cards


def test_the_default_board_is_summarised(run_map):
    result = run_map()
    assert result.returncode == 0
    assert result.stdout.startswith("north-america is a valid board")
    assert "60: 7 major, 23 medium, 30 small" in result.stdout


def test_json_is_one_document_that_lists_the_files(run_map, tmp_path):
    result = run_map("--map", "simple", "--svg", "a b.svg", "--out", "simple.json", "--json")
    summary = json.loads(result.stdout)
    assert (summary["mileposts"], summary["written"]) == (1320, ["a b.svg", "simple.json"])
    assert (tmp_path / "a b.svg").read_text(encoding="utf-8").startswith("<svg")
    assert load_board(tmp_path / "simple.json").file == load_board("simple").file


def test_a_saved_board_keeps_its_rule_overrides(run_map, tmp_path):
    run_map("simple", "--rule", "fast_game=true", "--rule", "start_cash=80", "--out", "fast.json")
    assert load_board(tmp_path / "fast.json").rules == load_board("simple", {"fast_game": True, "start_cash": 80}).rules


def test_nothing_is_written_while_a_file_is_in_the_way(run_map, tmp_path):
    (tmp_path / "mine.json").write_text("precious")
    refused = run_map("simple", "--svg", "new.svg", "--out", "mine.json")
    assert refused.returncode == 1
    assert "mine.json: the file exists" in refused.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.json", "precious")]
    assert run_map("simple", "--out", "mine.json", "--force").returncode == 0
    assert load_board(tmp_path / "mine.json").name == "simple"


def test_decks_are_named_by_their_seeds(run_map, tmp_path):
    run_map("simple", "--decks", "decks", "--count", 2, "--seed", 9, "--cards", 40)
    board = load_board("simple")
    decks = {path.name: load_deck(path, board) for path in deck_files(tmp_path / "decks")}
    assert decks == {f"{seed}.json": generate_cards(board, seed, 40) for seed in (9, 10)}


def test_a_generated_board_takes_counts(run_map):
    summary = json.loads(run_map("generated:4:40x40", "--cities", 20, "--cards", 50, "--json").stdout)
    assert (sum(summary["cities"].values()), summary["deck"]["cards"]) == (20, 50)


def test_the_installed_boards_are_listed(run_map):
    names = [board["name"] for board in json.loads(run_map("--list", "--json").stdout)["boards"]]
    assert {"generated", "north-america", "simple"} <= set(names)


def test_the_peers_board_is_checked(run_map, peer_board_path):
    assert "1,711" in run_map(peer_board_path).stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["simpel"], "did you mean 'simple'"),
        (["simple", "--map", "simple"], "name the board once"),
        (["simple", "--cities", 20], "--cities goes with a generated board"),
        (["generated", "--seed", 7], "as in generated:7"),
        (["--games", 3], "--games goes with --balance"),
        (["--check", "--svg", "a.svg"], "--check goes only with"),
        (["--count", 3], "--count goes with --decks"),
        (["--decks", "decks", "--cards", 1], "a deck has 3 to"),
        (["--svg", "same", "--out", "same"], "named for two outputs"),
        (["--svg", ".", "--force"], "error: .: "),
    ],
)
def test_a_mistake_gives_one_line_and_leaves_no_file(run_map, tmp_path, arguments, complaint):
    result = run_map(*arguments)
    assert result.returncode != 0
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert complaint in result.stderr
    assert not list(tmp_path.iterdir())
