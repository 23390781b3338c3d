"""A table, with no socket and no sleep."""

import io

import pytest

from crayonrails.actions import Deliver, Discard, EndTurn, Move, Resign
from crayonrails.board import Board
from crayonrails.events import Resigned
from crayonrails.log import Seat
from crayonrails.match import Match
from crayonrails.messages import Act, Limits, Over, Rejected
from server_stub.table import Table
from tests.network.helpers import BOARD_FILE

ILLEGAL = Deliver(0, 0)


def new_table(players=2, **limits):
    seats = [Seat(f"p{seat}", "test") for seat in range(players)]
    return Table("g", Match.begin(Board(BOARD_FILE), seats, 1, log=io.StringIO()), Limits(**limits), now=0)


def logged(table):
    return table.match.log.getvalue().count("\n") - 1


def test_an_action_is_logged_and_told_to_every_seat_and_the_watchers():
    table = new_table()
    envelopes = table.act(0, Act(0, EndTurn()), now=1)
    assert [(seat, update.step, update.actor) for seat, update in envelopes] == [(0, 1, 0), (1, 1, 0), (None, 1, 0)]
    assert logged(table) == 1


def test_an_action_sent_twice_is_taken_once():
    table = new_table(players=1)
    table.act(0, Act(0, Discard()), now=0)
    with pytest.raises(Rejected) as raised:
        table.act(0, Act(0, Discard()), now=0)
    assert (raised.value.code, logged(table)) == ("stale_step", 1)


def test_an_action_out_of_turn_changes_nothing():
    table = new_table()
    before = table.state_for(0, now=0)
    with pytest.raises(Rejected, match="R8") as raised:
        table.act(1, Act(0, EndTurn()), now=0)
    assert (raised.value.code, logged(table), table.state_for(0, now=0)) == ("out_of_turn", 0, before)


def test_only_the_actor_hears_why_an_action_was_refused_even_after_reconnecting():
    table = new_table()
    envelopes = table.act(0, Act(0, ILLEGAL), now=0)
    assert [update.refused and update.refused.rule for _, update in envelopes] == ["R7", None, None]
    assert [bool(table.state_for(seat, now=0).refused) for seat in (0, 1, None)] == [True, False, False]
    assert table.match.refused_actions == [1, 0]


def test_the_clock_runs_for_the_whole_turn_and_then_forfeits():
    table = new_table(players=3, turn_seconds=60)
    assert table.act(0, Act(0, ILLEGAL), now=50)[0].message.seconds_left == 10
    assert table.enforce_limits(now=59.9) == []
    update = table.enforce_limits(now=60)[0].message
    assert Resigned(0) in update.events
    assert "60 seconds" in update.forfeit
    assert [player.cause for player in table.match.result().players] == ["clock", None, None]
    assert (update.position.turn.seat, update.seconds_left) == (1, 60)


@pytest.mark.parametrize("cause", ["resignation", "error", "limit"])
def test_a_player_gives_its_own_cause_for_leaving(cause):
    table = new_table()
    update = table.act(0, Act(0, Resign(cause)), now=0)[1].message
    assert (table.match.result().players[0].cause, bool(update.forfeit)) == (cause, cause != "resignation")


def test_a_player_cannot_blame_the_clock():
    with pytest.raises(Rejected, match="only the server's clock"):
        new_table().act(0, Act(0, Resign("clock")), now=0)


def test_without_a_clock_a_player_may_think_for_ever():
    assert new_table(turn_seconds=None).enforce_limits(now=1e9) == []


def test_a_turn_that_goes_in_circles_forfeits():
    table = new_table(actions_a_turn=3)
    for step in range(3):
        assert not table.is_over
        envelopes = table.act(0, Act(step, ILLEGAL), now=0)
    assert isinstance(envelopes[-1].message, Over)
    assert (envelopes[-1].message.result.winner, envelopes[-1].message.result.players[0].cause) == ("p1", "limit")


def test_a_player_who_fills_the_log_forfeits():
    table, wandering = new_table(log_bytes_a_player=2000), Move(((0, 0),) * 200)
    assert not table.act(0, Act(0, wandering), now=0)[-1].message.forfeit
    assert "2,000 bytes" in table.act(0, Act(1, wandering), now=0)[-4].message.forfeit
    assert table.match.result().winner == "p1"


def test_a_player_who_pads_the_game_forfeits_and_the_rival_does_not():
    table = new_table(actions_a_player=3)
    for step, (seat, action) in enumerate([(0, ILLEGAL), (0, ILLEGAL), (0, EndTurn()), (1, EndTurn())]):
        table.act(seat, Act(step, action), now=0)
    assert not table.is_over
    table.act(1, Act(4, EndTurn()), now=0)
    assert table.match.result().winner == "p1"
