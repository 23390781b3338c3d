"""The rules, and the three levels that play by them."""

import json
import re
import tracemalloc
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.papers.rulebook.book import SHIPPED, STARTER
from agent.papers.rulebook.bot import BASE_PARTS, ByRules
from agent.papers.rulebook.levels import LEVELS, MISSION, OptionTable
from agent.papers.rulebook.q_function import QFunction
from agent.papers.rulebook.rule import MAX_RULES, parse_rule, read_rules
from agent.parts.planning_bot import PlanningBot
from crayonrails import BadInput, Discard, Upgrade, load_board
from crayonrails.arena import Arena, Entrant, named_entrants, schedule
from crayonrails.bot import find_bot
from crayonrails.events import Delivered
from crayonrails.referee.game import Game, new_deck
from tests.agent.seats import Seated, view_of

MANUAL = Path(__file__).parents[2] / "docs" / "planners" / "rulebook.md"
WORDS = ["per", "when", "and", "not", "cash", "wins", "<", ">=", "= 1", "-.5", "1e3", "[", "[taught 4]", "é"]


@pytest.fixture(scope="module")
def board():
    return load_board("north-america", {"events": False})


@pytest.fixture
def profile(tmp_path):
    def profile(*rules, name="mine"):
        (tmp_path / f"{name}.rules").write_text("\n".join([STARTER.read_text(), *rules]))
        (tmp_path / f"{name}.toml").write_text(f'chooser = "rulebook"\n[rulebook]\nrules = "{name}.rules"')
        return str(tmp_path / f"{name}.toml")

    return profile


def play(board, bot, turns=25, explain=None):
    seated = Seated(Game(board, 1, new_deck(board, 3)), bot, explain=explain)
    for _ in range(turns):
        seated.play_turn()
    return seated


def test_a_q_value_is_the_sum_of_the_rules_that_fire():
    lines = ["mission any +0.5 per payout when cash < 10", "mission discard +2 when not placed", "route any +9"]
    q_function = QFunction(MISSION, map(parse_rule, lines))
    offer = MISSION.offer(
        ["deliver", "deliver", "discard", "discard"], payout=8, cash=[9, 10, 9, 10], placed=[0, 0, 0, 1]
    )
    assert q_function.q_values(offer).tolist() == [4, 0, 6, 0]


@pytest.mark.parametrize(
    ("sign", "fired"), [("<", [1, 0, 0]), ("<=", [1, 1, 0]), ("=", [0, 1, 0]), (">=", [0, 1, 1]), (">", [0, 0, 1])]
)
def test_a_limit_is_exact(sign, fired):
    q_function = QFunction(MISSION, [parse_rule(f"mission any 1 when rate {sign} 0.7")])
    assert q_function.q_values(MISSION.offer(["deliver"] * 3, rate=[0.69, 0.7, 0.71])).tolist() == fired


def test_a_full_book_evaluates_many_options_in_little_memory():
    q_function, count = QFunction(MISSION, [parse_rule("mission any 1 per cash")] * MAX_RULES), 100_000
    cash = np.arange(count, dtype=np.float32) % 7
    offer = OptionTable(np.zeros(count, np.int8), np.broadcast_to(cash, (len(MISSION.facts), count)))
    tracemalloc.start()
    q_values, (_, peak) = q_function.q_values(offer), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (q_values == MAX_RULES * cash).all()
    assert peak < 50e6


@pytest.mark.parametrize(
    ("most", "more", "complaint"),
    [
        ("route any 1\n" * 1000, "route any 1", "line 1001: there are more rules than the limit of 1,000"),
        ("route any 1 when " + " and ".join(["cash > 1"] * 6), " and cash > 1", "at most 6 conditions"),
        ("route any 1.".ljust(400, "0"), "0", "at most 400 characters"),
        ("route any 1 #".ljust(2**20), " ", "limit of 1 MiB"),
    ],
    ids=["rules", "conditions", "characters", "bytes"],
)
def test_a_file_may_reach_each_limit_but_not_pass_it(tmp_path, most, more, complaint):
    (path := tmp_path / "mine.rules").write_bytes(most.encode())
    assert [rule.value for rule in read_rules(path)] == [1] * most.count("route")
    path.write_bytes((most + more).encode())
    with pytest.raises(BadInput, match=complaint):
        read_rules(path)


def test_a_file_as_people_save_it_reads_the_same(tmp_path):
    text = "\ufeff# mine\r\n\r\n  Mission  DISCARD\t−2.5 per To-Earn when cash<10 and NOT placed [Learned 7] # why\r\n"
    (path := tmp_path / "my rules.txt").write_bytes(text.encode())
    assert list(map(str, read_rules(path))) == [
        "mission discard -2.5 per to_earn when cash < 10 and not placed [learned 7]"
    ]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("discard when poor", "unknown level 'discard'"),
        ("mission discard when cash < 10", "is not a rule; write LEVEL ACTION VALUE"),
        ("mission upgrade +1", "unknown mission action 'upgrade'; choose from any, deliver"),
        ("mission any 1,5", "'1,5' is not a number"),
        ("mission any nan", "'nan' is not a number"),
        ("mission any 1e9", "at most 1,000,000"),
        ("mission any 1 when csh < 3", "did you mean 'cash'"),
        ("mission any 1 when cash", "cash is a number; compare it"),
        ("mission any 1 when placed > 0", "placed is true or false"),
        ("mission any 1 when cash < 3 or wins", "join several with 'and'"),
        ("train any 1 per payout", "unknown train fact 'payout'"),
        ("train any 1 [guessed]", "unknown origin"),
    ],
)
def test_a_bad_rule_is_named_by_its_line_before_any_game(profile, line, complaint):
    with pytest.raises(BadInput, match=rf"mine\.rules: line 9: .*{re.escape(complaint)}"):
        find_bot(profile(line))


@settings(deadline=None, derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(WORDS), max_size=7))
def test_a_rule_that_is_read_can_be_written_and_read_again(words):
    with suppress(BadInput):
        rule = parse_rule(" ".join(["mission any 1", *words]))
        assert str(parse_rule(str(rule))) == str(rule)


def test_the_shipped_rules_cover_every_level_and_the_manual_every_word():
    assert {rule.level for rule in read_rules(SHIPPED) if rule.origin == "learned"} == set(LEVELS.values())
    manual = MANUAL.read_text(encoding="utf-8")
    assert [
        word for level in LEVELS.values() for word in (*level.actions, *level.facts) if f"`{word}`" not in manual
    ] == []


@pytest.mark.parametrize("rule", ["mission combine -50", "route direct -50", "train save +50", "train upgrade -50"])
def test_a_rule_at_any_level_changes_the_play(board, profile, rule):
    assert play(board, profile(rule)).actions != play(board, profile(name="usual")).actions


def test_a_rule_is_obeyed(board, profile):
    assert Upgrade("Heavy Freight") in play(board, profile("train upgrade +50 when adds_room > 0")).actions
    assert not any(isinstance(each, Upgrade) for each in play(board, profile("train upgrade -50", name="no")).actions)


def test_no_rule_discards_for_ever(board, profile):
    seated = play(board, profile("mission discard +1000"))
    assert seated.actions[:3] == [Discard()] * 3
    assert any(isinstance(event, Delivered) for event in seated.events)


def test_the_reasons_quote_the_rules_and_follow_the_train(board, profile):
    shown = []
    play(board, profile("train save +50 when hauling"), turns=40, explain=shown.append)
    text = "\n".join(map(str, shown))
    assert "by rule 2: any +0.3 per rate" in text
    assert "the train is hauling; train: save, ahead of build; +50.00 by rule 7: save +50 when hauling" in text
    assert {"unplaced", "fetching", "hauling"} <= set(re.findall(r"the train is (\w+)", text))


def test_the_train_reports_a_mission_that_is_cut_short(board):
    seated = Seated(Game(board, 1, new_deck(board, 3)), "rulebook")
    seated.bot.chooser.history = history = []
    while seated.bot.chooser.machine.state not in ("fetching", "hauling"):
        seated.play_turn()
    seated.bot.chooser.plan(view_of(seated.game, 0))
    reports = [each.offer.facts[MISSION.facts.index("interrupted"), 0] for each in history if each.level is MISSION]
    assert (reports[0], reports[-1]) == (0, 1)


def test_the_learned_rules_beat_the_starter_on_a_board_that_they_never_saw(board):
    pair = [Entrant(path.stem, partial(PlanningBot, *BASE_PARTS, ByRules(path))) for path in (SHIPPED, STARTER)]
    with Arena(0) as arena:
        turns = [record.turns for record in arena.play(schedule(board, pair, 20, seats=1))]
    assert sum(turns[::2]) < sum(turns[1::2])


@pytest.mark.parametrize(
    ("name", "rules"), [("simple", {}), ("generated:3:36x36", {"sudden_death": True, "borrowing": True})], ids=str
)
def test_a_full_table_finishes_with_no_refused_action(name, rules, tmp_path):
    (tmp_path / "empty.rules").write_text("")
    (noisy := tmp_path / "whim.toml").write_text('chooser = "rulebook"\n[rulebook]\nrules = "empty.rules"\nwhim = 9')
    entrants = named_entrants(["rulebook", "rulebook", str(noisy), "random"])
    with Arena(0) as arena:
        (record,) = arena.play(schedule(load_board(name, rules), entrants, 1), keep_logs=True)
    assert record.winner.startswith("rulebook")
    assert not any("refused" in json.loads(line) for line in record.log.splitlines())
    assert [player.failure for player in record.players] == [None] * 4
