import json

import pytest

from agent.papers.fuzzy.bot import Fuzzy, FuzzyRules
from crayonrails import load_board
from crayonrails.bot import find_bot
from crayonrails.events import Delivered, Discarded, RentPaid
from tests.papers.seated_parts import events_of, log_text, on_plain
from tests.staging import of_kind, run_command

TERMS = "cash is any = rises -2 -1\nverdict is no = falls 0 50\nverdict is yes = rises 50 100\n"


def always(tmp_path, question, verdict):
    path = tmp_path / f"{question}-{verdict}.rules"
    path.write_text(f"{TERMS}[{question}]\nif cash is any then {verdict}\n", encoding="utf-8")
    return on_plain(FuzzyRules(rules=path))


def test_with_no_question_left_to_the_rules_it_plays_as_plain():
    assert events_of([on_plain(FuzzyRules(decides=(), tours=1))]) == events_of([on_plain()])


@pytest.mark.parametrize("question", ["demand", "keep", "build"])
def test_each_question_changes_the_decisions(question):
    board, players = load_board("north-america"), 3 if question == "build" else 1

    def game(decides, seed):
        return log_text([on_plain(FuzzyRules(decides=decides)) for _ in range(players)], seed, board)

    assert any(game((question,), seed) != game((), seed) for seed in range(4))


def test_crisp_thresholds_and_the_way_of_breaking_ties_change_the_decisions():
    parts = FuzzyRules(), FuzzyRules(crisp=True), FuzzyRules(crisp=True, ties="chance")
    assert len({log_text([on_plain(part)]) for part in parts}) == 3


def test_rules_that_always_discard_do_so_and_still_finish(tmp_path):
    def discards_in_a_row(verdict):
        events = events_of([always(tmp_path, "keep", verdict)])
        return (len(of_kind(events, Discarded)) - len(of_kind(events, Delivered))) / 3

    assert discards_in_a_row("no") > discards_in_a_row("yes") + 20


def test_rules_that_always_rent_pay_more_rent_than_those_that_always_build(tmp_path):
    def rent(verdict):
        return len(of_kind(events_of([always(tmp_path, "build", verdict) for _ in range(4)]), RentPaid))

    assert rent("no") > 2 * rent("yes")


def test_each_decision_names_the_rules_behind_it_and_explaining_changes_none():
    reasons = []
    assert events_of([Fuzzy(), Fuzzy(), Fuzzy()], explain=reasons.append) == events_of([Fuzzy(), Fuzzy(), Fuzzy()])
    text = "\n".join(map(str, reasons))
    for words in ("which demand, verdict", "keep or discard: keep", "build or rent: ", "if profit is ", ", line "):
        assert words in text


@pytest.mark.parametrize("router", ["selecting-a-star", "hpa"])
def test_a_profile_joins_it_with_neural_the_value_and_another_router(tmp_path, router):
    profile = tmp_path / "both.toml"
    profile.write_text(f'router = "{router}"\nchooser = ["fuzzy", "neural"]\n[fuzzy]\ntours = 4\n', encoding="utf-8")
    assert of_kind(events_of([find_bot(str(profile))(), on_plain()]), Delivered)


def test_a_bad_rule_file_beside_a_profile_is_one_line_before_any_game(tmp_path, capsys):
    (tmp_path / "mine.rules").write_text("[keep]\n\nif cash then keep\n", encoding="utf-8")
    (tmp_path / "mine.toml").write_text('chooser = "fuzzy"\n[fuzzy]\nrules = "mine.rules"\n', encoding="utf-8")
    status, output, error = run_command(capsys, "arena", "--bots", tmp_path / "mine.toml", "--games", 1)
    assert (status, output, error.count("\n")) == (1, "", 1)
    assert "mine.rules: line 3: " in error


def test_fuzzy_and_neural_play_over_the_socket_and_beat_random(capsys):
    _, output, _ = run_command(
        capsys, "match", "--map", "simple", "--bots", "fuzzy,neural,random", "--seed", 1, "--json"
    )
    result = json.loads(output)
    assert result["winner"] in ("fuzzy", "neural")
    assert [player["refused_actions"] for player in result["players"]] == [0, 0, 0]
