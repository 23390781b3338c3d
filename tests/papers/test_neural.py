import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import check_grad

from agent.models.store import SHIPPED
from agent.papers.neural.bot import Neural, NeuralStrategy
from agent.papers.neural.chooser import Answer, History
from agent.papers.neural.from_logs import histories
from agent.papers.neural.offers import OptionSet
from agent.papers.neural.train import CrossEntropy, WithWeights, examples, fit, generations, neural_with
from agent.papers.neural.weights import INPUTS, PHASES, Perceptron, read_weights, untrained
from agent.parts.choosers import Tours
from agent.training.boards import TrainingConfig
from agent.training.self_play import SelfPlayRunner
from crayonrails import BadInput, load_board
from crayonrails.bot import find_bot
from crayonrails.events import Delivered, TurnBegan, Upgraded
from crayonrails.log import parse_log
from tests.papers.seated_parts import events_of, leaning, log_text, on_plain
from tests.staging import of_kind, run_command

SAMPLE = Path(__file__).parents[1] / "weights" / "format-1" / "neural.json"


def taught(question, count=200):
    """A teacher who takes the option with the greatest first input, or declines if that is below zero."""
    rng, answers = np.random.default_rng(0), []
    for _ in range(count):
        rows = rng.normal(size=(rng.integers(2, 4), len(INPUTS[question])))
        firsts = rows[:, 0] if question == "major" else np.append(0, rows[:, 0])
        answers.append(Answer("middle", OptionSet(question, list(range(len(firsts))), rows), int(firsts.argmax())))
    return answers


def test_with_no_question_left_to_the_networks_it_plays_as_plain():
    assert events_of([on_plain(Tours(), NeuralStrategy(decides=()))]) == events_of([on_plain()])


def test_each_question_changes_the_decisions():
    settings = [(), ("upgrade",), ("upgrade", "invest"), ("upgrade", "invest", "major")]
    board = load_board("north-america")

    def game(decides, seed):
        return log_text([on_plain(Tours(), NeuralStrategy(decides=decides))], seed, board)

    for fewer, more in pairwise(settings):
        assert any(game(fewer, seed) != game(more, seed) for seed in range(4))


def test_the_networks_of_the_running_phase_decide():
    assert not of_kind(events_of([neural_with(leaning())]), Upgraded)
    events = events_of([neural_with(leaning(middle_upgrade=5))])
    before = events[: events.index(of_kind(events, Upgraded)[0])]
    assert 100 <= sum(event.demand.payout for event in of_kind(before, Delivered)) < 250


def test_each_decision_gives_its_odds_and_explaining_changes_none():
    reasons = []
    assert events_of([Neural()], explain=reasons.append) == events_of([Neural()])
    text = "\n".join(map(str, reasons))
    for question in INPUTS:
        assert re.search(rf"the \w+ {question} network chose .+ \(\d+%\) over ", text)


def test_the_winner_teaches_everything_and_a_loser_only_a_phase_that_it_played_best():
    def history(name, turns, won=False):
        return History([Answer(phase, name, 0) for phase in PHASES], dict(zip(PHASES, turns, strict=False)), won)

    rivals = [history("winner", (20, 20, 15), True), history("quick", (17, 30)), history("second", (18, 20))]
    expected = [*((phase, "winner") for phase in PHASES), ("early", "quick")]
    assert [answer[:2] for answer in examples(rivals)] == expected
    assert examples(rivals[1:]) == []


@pytest.mark.parametrize("question", INPUTS)
def test_back_propagation_gives_the_true_gradient(question):
    loss, shape = CrossEntropy(taught(question, 10)), Perceptron.of(untrained(0).networks["middle"][question])
    start = np.random.default_rng(1).normal(size=len(shape.flat()))
    assert check_grad(lambda at: loss(shape.unflatten(at))[0], lambda at: loss(shape.unflatten(at))[1], start) < 1e-4


def test_a_fit_learns_its_teacher_and_leaves_the_other_networks_alone():
    answers, before = taught("major", 400), untrained(0)
    after = fit(before, answers[:200])
    network = Perceptron.of(after.networks["middle"]["major"])
    assert np.mean([network.scores(each.offer.rows).argmax() == each.taken for each in answers[200:]]) > 0.9
    assert after.networks["early"] == before.networks["early"]


def test_the_shipped_weights_beat_untrained_ones_on_a_board_that_they_never_saw():
    board = load_board("generated:61")

    def turns(make):
        return sum(len(of_kind(events_of([make()], seed, board=board), TurnBegan)) for seed in range(20))

    assert turns(Neural) < turns(lambda: neural_with(untrained(0)))


def test_train_gives_the_last_weights_of_the_learning_curve(tmp_path, capsys):
    arguments = "train", "neural", "--map", "simple", "--games", 8, "--workers", 0, "--out", tmp_path
    assert run_command(capsys, *arguments)[0] == 0
    *_, (games, weights) = generations(TrainingConfig(load_board("simple"), 8, 0), SelfPlayRunner())
    assert (games, read_weights(tmp_path / "neural.json")) == (8, weights)
    assert weights != untrained(0)


def test_a_log_gives_back_the_decisions_that_were_made():
    eager = leaning(early_upgrade=5, middle_upgrade=5, middle_invest=5)
    bots = [on_plain(Tours(), WithWeights(weights)) for weights in (eager, leaning())]
    log = parse_log(log_text(bots).encode())
    first, second = histories(log)

    def share_taken(history, question, phases):
        return np.mean([c.taken > 0 for c in history.answers if c.offer.question == question and c.phase in phases])

    assert share_taken(first, "upgrade", PHASES) > 0.6
    assert share_taken(second, "upgrade", PHASES) == 0
    assert share_taken(first, "invest", ["middle"]) > 0.7 > 0.3 > share_taken(second, "invest", ["middle"])
    assert first.won != second.won
    assert first.turns["early"] == bots[0].chooser.history(None, False).turns["early"]


def test_a_solo_game_counts_as_won_only_if_plain_is_no_quicker_on_its_cards():
    def won(bot):
        return histories(parse_log(log_text([bot]).encode()))[0].won

    assert won(on_plain())
    assert not won(on_plain(Tours({"upgrade_cash": 1000, "kept_tours": 1})))


def test_weights_of_format_1_still_play():
    assert of_kind(events_of([on_plain(Tours(), NeuralStrategy(weights=SAMPLE))]), Delivered)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.update(format=2), r"\$\.format"),
        (lambda file: file["networks"].pop("late"), "networks.late.upgrade is missing"),
        (lambda file: file["networks"]["late"]["major"]["hidden"].pop(), "do not fit together"),
        (
            lambda file: file["networks"]["late"]["major"]["inputs"].reverse(),
            "networks.late.major was trained on other",
        ),
        (lambda file: file["networks"]["late"]["major"].update(offset=float("nan")), "offset"),
    ],
)
def test_bad_weights_name_the_file_and_the_place_before_any_game(tmp_path, spoil, message):
    file = json.loads((SHIPPED / "neural.json").read_text(encoding="utf-8"))
    spoil(file)
    (tmp_path / "mine.json").write_text(json.dumps(file), encoding="utf-8")
    (tmp_path / "mine.toml").write_text('chooser = ["one-card", "neural"]\n[neural]\nweights = "mine.json"\n')
    with pytest.raises(BadInput, match=rf"mine\.json: .*{message}"):
        find_bot(str(tmp_path / "mine.toml"))
