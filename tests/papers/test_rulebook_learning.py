"""The editor, the databases and the learning."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from agent.papers.rulebook.book import Book, load_rules
from agent.papers.rulebook.cli import rulebook
from agent.papers.rulebook.exercises import Exercise, RecordedChoice, read_exercises
from agent.papers.rulebook.levels import MISSION, TRAIN
from agent.papers.rulebook.q_function import QFunction
from agent.papers.rulebook.q_learning import learn
from agent.papers.rulebook.rule import parse_rule
from crayonrails import BadInput, load_board
from crayonrails.arena import Arena, named_entrants, schedule

SAMPLE = Path(__file__).with_name("rulebook-1.sql")


def run(*arguments):
    result = CliRunner().invoke(rulebook, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.fixture
def book(tmp_path):
    run("new", folder := tmp_path / "my book #1 100%", "--starter")
    return folder


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """Two games of `plain`, which stands in for a person, and one of `rulebook`."""
    folder, board = tmp_path_factory.mktemp("logs"), load_board("north-america")
    fixtures = schedule(board, named_entrants(["plain", "greedy"]), 2, seed=1)
    fixtures += schedule(board, named_entrants(["rulebook"]), 1)
    with Arena(0) as arena:
        for number, record in enumerate(arena.play(fixtures, keep_logs=True)):
            (folder / f"{number}.jsonl").write_text(record.log.replace('"bot":"plain"', '"bot":"human"'), "utf-8")
    return folder


def test_the_editor_adds_changes_and_deletes(book, tmp_path):
    assert run("add", book, "Mission discard 2 when cash<10").split()[0] == "7"
    run("change", book, 2, "mission any +0.4 per rate [draft]")
    run("delete", book, 7, 3)
    assert run("add", book, "route thrifty 1").split()[0] == "8"
    assert json.loads(run("list", book, "--level", "MISSION", "--json"))["rules"] == [
        {"number": 2, "rule": "mission any +0.4 per rate [draft]"},
        {"number": 1, "rule": "mission any -0.2 per to_earn [draft]"},
    ]
    run("export", book, tmp_path / "mine.rules")
    run("new", tmp_path / "copy", "--from", tmp_path / "mine.rules")
    assert set(map(str, load_rules(tmp_path / "copy"))) == set(map(str, load_rules(book)))


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (["add", "mission any 1 when cash'; DROP TABLE rules; -- < 1"], "unknown mission fact"),
        (["change", 99, "mission any 1"], "rules.sqlite: there is no rule 99"),
        (["delete", 1, 10**30], "there is no rule 1000"),
        (["new"], "already holds a rulebook"),
        (["learn"], "no exercises to learn from"),
        (["learn", __file__], "test_rulebook_learning.py: line 1 is not the header"),
    ],
)
def test_a_mistake_leaves_the_book_as_it_was(book, command, complaint):
    before = contents(book)
    with pytest.raises(BadInput, match=complaint):
        run(command[0], book, *command[1:])
    assert contents(book) == before


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda path: path.write_bytes(b"words" * 99), "file is not a database"),
        (lambda path: shutil.copy(path.with_name("exercises.sqlite"), path), "the file is not a rule database"),
        (lambda path: edit(path, "PRAGMA user_version = 2"), "format 2 is unknown"),
        (lambda path: edit(path, "UPDATE rules SET per = 'rat' WHERE number = 2"), "rule 2: unknown mission fact"),
        (Path.unlink, "there is no such file"),
    ],
)
def test_a_bad_database_is_named(book, damage, complaint):
    damage(Book(book).rules)
    before = contents(book)
    with pytest.raises(BadInput, match=f"rules.sqlite: {complaint}"):
        run("list", book)
    assert contents(book) == before


def test_a_book_whose_writer_was_killed_reads_as_it_was(book, tmp_path):
    with closing(sqlite3.connect(Book(book).rules)) as writer:
        # With so small a cache, the change reaches the file before it is committed.
        writer.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE rules SET per = zeroblob(100000);")
        shutil.copytree(book, tmp_path / "left behind")
    assert load_rules(tmp_path / "left behind") == load_rules(book)


def test_the_editor_can_mend_a_rule_that_another_program_spoilt(book):
    edit(Book(book).rules, "UPDATE rules SET per = 'rat' WHERE number IN (1, 2)")
    run("delete", book, 1)
    run("change", book, 2, "mission any 1")
    assert len(load_rules(book)) == 5


def test_a_book_of_format_1_still_opens(tmp_path):
    for script, path in zip(
        SAMPLE.read_text().split("-- exercises.sqlite"), (Book(tmp_path).rules, Book(tmp_path).exercises), strict=True
    ):
        edit(path, script)
    assert list(map(str, load_rules(tmp_path))) == [
        "mission discard +2 when cash < 10 and not placed",
        "train any -0.5 per delay [learned 40]",
    ]
    ((_, from_log, turns, (mission, reaction)),) = read_exercises(Book(tmp_path).exercises)
    assert (from_log, turns, mission.taken, reaction.level) == (True, 9, 1, TRAIN)
    assert dict(zip(MISSION.facts, mission.offer.facts.tolist(), strict=True))["wins"] == [0, 1]
    assert dict(zip(TRAIN.facts, reaction.offer.facts.tolist(), strict=True))["spend"] == [7, 20]


def test_self_play_is_kept_and_rewrites_all_but_the_fixed_rules(book):
    run("add", book, "mission discard -9 when cash > 200")
    for held in (2, 4):
        assert f"holds {held} games" in run("exercise", book, "--games", 2, "--map", "simple", "--workers", 0)
    assert len({exercise.choices[0].offer.facts.tobytes() for exercise in read_exercises(Book(book).exercises)}) == 4
    assert json.loads(run("learn", book, "--json"))["changed"] >= 2
    assert "   7  mission discard -9 when cash > 200\n" in run("list", book)

    edit(Book(book).exercises, "UPDATE choices SET facts = x'00' WHERE exercise = 3")
    before = contents(book)
    with pytest.raises(BadInput) as raised:
        run("learn", book)
    assert contents(book) == before
    edit(Book(book).exercises, "DELETE FROM choices")  # The error, which is still held, holds no lock.
    assert "exercises.sqlite: exercise 3: a choice is damaged" in str(raised.value)


def two_step_games(count, from_log=False):
    """`deliver` takes 1 turn and leaves 10 to go. `combine` takes 3 and leaves 2, but from 50 in cash it leaves 20."""
    rng = np.random.default_rng(0)
    for number in range(count):
        cash, taken = rng.choice([20, 40, 50, 80]), int(rng.integers(2))
        spent, left = (1, 10) if not taken else (3, 20 if cash >= 50 else 2)
        first = RecordedChoice(MISSION, 0, MISSION.offer(["deliver", "combine"], cash=cash), taken)
        second = RecordedChoice(MISSION, spent, MISSION.offer(["deliver"], placed=1, turns=left), 0)
        yield Exercise(str(number), from_log, spent + left, [first, second])


def test_q_learning_finds_the_delayed_reward_and_the_rule_for_it():
    q_function = QFunction(MISSION, learn([], list(two_step_games(600))))
    poor, rich = (q_function.q_values(MISSION.offer(["deliver", "combine"], cash=cash)) for cash in (20, 80))
    assert poor == pytest.approx([-11, -5], abs=0.5)
    assert rich == pytest.approx([-11, -23], abs=0.5)


def test_the_train_is_rewarded_for_how_its_mission_went():
    games = []
    for number in range(200):
        mission = RecordedChoice(MISSION, 0, MISSION.offer(["deliver"]), 0)
        reaction = RecordedChoice(TRAIN, 1, TRAIN.offer(["build", "upgrade"]), number % 2)
        games.append(Exercise(str(number), False, 9 - 3 * (number % 2), [mission, reaction]))
    build, upgrade = QFunction(TRAIN, learn([], games)).q_values(TRAIN.offer(["build", "upgrade"]))
    assert upgrade - build == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize(("turns", "taught"), [(6, True), (14, False)])
def test_an_override_makes_a_rule_only_if_it_paid(turns, taught):
    rules = [parse_rule("mission any -10 [learned 90000]"), parse_rule("mission discard -1 [learned 90000]")]
    games = []
    for number in range(20):
        discard = number % 2
        choice = RecordedChoice(MISSION, 0, MISSION.offer(["deliver", "discard"], cash=5 if discard else 60), discard)
        games.append(Exercise(str(number), True, turns if discard else 10, [choice]))
    learned = learn(rules, games)
    assert [rule.origin for rule in learned] == ["learned", "learned"] + ["taught"] * taught
    q_function = QFunction(MISSION, learned)
    assert [q_function.q_values(MISSION.offer(["deliver", "discard"], cash=cash)).argmax() for cash in (5, 60)] == [
        taught,
        0,
    ]


def test_the_people_in_logs_are_learned_from_once(book, logs):
    watched = json.loads(run("learn", book, logs, "--json"))["watched"]
    assert (watched["games"], watched["new_games"]) == (2, 2)
    assert 0 < watched["overrides"] < watched["choices"]
    choices = [choice for exercise in read_exercises(Book(book).exercises) for choice in exercise.choices]
    taken = {list(each.level.actions)[each.offer.actions[each.taken]] for each in choices if each.taken >= 0}
    assert {"deliver", "combine", "discard", "upgrade", "save", "direct"} <= taken
    assert json.loads(run("learn", book, logs / "0.jsonl", "--json"))["watched"]["new_games"] == 0
    with pytest.raises(BadInput, match="only bots play in these logs; to learn from one, name it with --player"):
        run("learn", book, logs / "2.jsonl")


def test_the_rules_mostly_know_their_own_game_and_one_game_hardly_moves_them(tmp_path, logs):
    run("new", tmp_path)
    before = {rule.number: rule for rule in load_rules(tmp_path) if rule.trials > 5000}
    watched = json.loads(run("learn", tmp_path, logs / "2.jsonl", "--player", "Rulebook", "--json"))["watched"]
    assert watched["overrides"] < watched["choices"] / 3
    after = {rule.number: rule.value for rule in load_rules(tmp_path)}
    assert {number: after[number] for number in before} == pytest.approx(
        {number: rule.value for number, rule in before.items()}, abs=0.05
    )


@pytest.mark.parametrize(("turns", "follows"), [(8, True), (11, False)])
def test_a_steady_preference_is_followed_only_from_games_that_beat_the_rules(turns, follows):
    games = []
    for number in range(300):
        cheap = number % 2
        choice = RecordedChoice(MISSION, 0, MISSION.offer(["deliver"] * 2, cost=[9 * cheap, 9 - 9 * cheap]), cheap)
        games.append(Exercise(str(number), True, turns + number % 3, [choice]))
    learned = learn([parse_rule("mission any -10 [learned 300]")], games)
    dear, cheap = QFunction(MISSION, learned).q_values(MISSION.offer(["deliver"] * 2, cost=[9, 0]))
    assert (cheap > dear + 0.5) == follows
