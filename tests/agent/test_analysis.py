from statistics import fmean

import pytest

from agent import analysis
from agent.bots.stock import Greedy, Swift
from crayonrails import BadInput, Deliver, EndTurn, Move, load_board
from crayonrails.local import play_out
from crayonrails.log import Seat, read_log
from crayonrails.match import Match
from tests.agent.seats import only, view_of
from tests.agent.test_swift import MIDWAY, game_with
from tests.staging import lay, snapshot, tiny_board

AMERICA = load_board("north-america")


class Dozing(Swift):
    """Sleeps through its twelfth turn."""

    def act(self, view):
        if view.position.round == 12:
            return EndTurn()
        return super().act(view)


def logged(folder, board, bots, seed):
    path = folder / f"{type(bots[0]).__name__}-{seed}.jsonl"
    with path.open("w", encoding="utf-8") as file:
        play_out(Match.begin(board, [Seat(str(seat), "bot") for seat in range(len(bots))], seed, log=file), bots)
    return read_log(path)


def test_a_hint_is_legal_gives_its_reasons_and_changes_nothing():
    game = game_with([only("Coal", "Midway", 20)], cash=50, at=(3, 2), loads=["Coal"])
    lay(game, 0, (3, 2), MIDWAY)
    before = snapshot(game)
    hint = analysis.hint(view_of(game, 0), ["Ann"])
    assert snapshot(game) == before
    assert [type(action) for action in hint.actions[-2:]] == [Move, Deliver]
    assert "Coal to Midway for 20" in hint.plan
    assert hint.story.endswith("to Midway, delivers Coal for 20")
    assert hint.reasons.route[-1] == MIDWAY
    for action in hint.actions:
        game.apply(0, action)


def test_the_review_finds_a_wasted_turn_and_prices_it_at_about_one(tmp_path):
    losses = []
    for seed in range(3):
        log = logged(tmp_path, AMERICA, [Dozing()], seed)
        (doze,) = (lesson for lesson in analysis.review(log, 0) if lesson.turn == 12)
        assert doze.played == [EndTurn()] == [log.entries[doze.step][1].action]
        assert doze.story == "ends the turn"
        assert doze.better.actions != doze.played
        losses.append(doze.turns_lost)
    assert 0.7 < fmean(losses) < 1.5


def test_a_weaker_player_has_lost_more_turns(tmp_path):
    log, done = logged(tmp_path, AMERICA, [Greedy(), Swift()], 1), []
    weak, strong = (analysis.review(log, seat, done.append) for seat in (0, 1))
    losses = [lesson.turns_lost for lesson in weak]
    assert losses == sorted(losses, reverse=True)
    assert sum(losses) > sum(lesson.turns_lost for lesson in strong) + 5
    assert 0.9 < max(done) <= 1


def test_the_review_says_when_it_cannot_count_turns(tmp_path):
    log = logged(tmp_path, tiny_board(rules={"turn_limit": 3}), [Swift()], 0)
    with pytest.raises(BadInput, match="knows no board like this one"):
        analysis.review(log, 0)
    with pytest.raises(BadInput, match="no seat 1"):
        analysis.review(log, 1)
