"""What a click on the map is offered."""

from crayonrails.actions import Build, BuildFerry, Cross, Move, Place
from crayonrails.view import View
from server_stub.quotes import quote_run, quote_track
from tests.staging import (
    ALPHA,
    BETA,
    HAMLET,
    MIDWAY,
    STRAIT,
    edges_east_of,
    lay,
    lay_ferry,
    line,
    play,
    put_train,
    staged,
)


def view_of(game):
    return View(game.board, game.position_for(0), game.track.copy(), 0)


def test_track_grows_from_the_network_whichever_end_is_named_first_and_costs_what_was_quoted():
    game = staged()
    (outwards,), (inwards,) = quote_track(view_of(game), MIDWAY, ALPHA), quote_track(view_of(game), ALPHA, MIDWAY)
    assert outwards.actions == inwards.actions == [Build(line((3, 2), MIDWAY))]
    play(game, *outwards.actions)
    assert game.player.cash == 50 - outwards.price == 44
    assert quote_track(view_of(game), MIDWAY, None)[0].actions == []


def test_track_beyond_the_cash_is_offered_in_part_and_with_a_loan():
    game = staged(rules={"borrowing": True, "start_cash": 2})
    in_cash, on_credit = quote_track(view_of(game), MIDWAY, ALPHA)
    assert (in_cash.price, in_cash.unbuilt, in_cash.stopped_by.rule) == (2, 4, "R10")
    assert (on_credit.price, on_credit.loan, on_credit.unbuilt, on_credit.stopped_by) == (6, 4, 0, None)


def test_a_ferry_is_built_and_crossed_by_naming_its_far_side():
    near, far = STRAIT.ends
    game = staged(ferries=(STRAIT,), barriers=edges_east_of(5))
    lay(game, 0, (3, 2), near)
    assert quote_track(view_of(game), far, near)[0].actions == [BuildFerry(near, far)]
    lay_ferry(game, 0, STRAIT)
    lay(game, 0, far, (11, 2))
    put_train(game, 0, (3, 2))
    (to_the_quay,) = quote_run(view_of(game), BETA)
    assert (to_the_quay.actions[0].path[-1], to_the_quay.stopped_by.code) == (near, "ferry_too_soon")
    put_train(game, 0, near)
    assert quote_run(view_of(game), BETA)[0].actions == [Cross(far), Move(line(far, (11, 2)))]


def test_a_train_that_is_not_on_the_board_is_placed():
    assert quote_run(view_of(staged()), MIDWAY)[0].actions == [Place(MIDWAY)]
    assert quote_run(view_of(staged()), (0, 0))[0].stopped_by.rule == "R11"


def test_a_rivals_short_cut_is_offered_beside_the_long_way_round():
    game = staged()
    lay(game, 0, (3, 2), (3, 6), HAMLET, MIDWAY)
    lay(game, 1, (3, 2), MIDWAY)
    put_train(game, 0, (3, 2))
    own, rented = quote_run(view_of(game), MIDWAY)
    assert (own.price, own.stopped_by.code, len(own.actions[0].path)) == (0, "too_far", 10)
    assert (rented.price, rented.actions) == (4, [Move(line((3, 2), MIDWAY))])


def test_a_train_runs_on_to_a_city_to_turn_round():
    game = staged()
    lay(game, 0, (3, 2), MIDWAY)
    put_train(game, 0, (3, 2))
    play(game, Move(line((3, 2), (6, 2))))
    assert quote_run(view_of(game), ALPHA)[0].actions == [Move(line((6, 2), MIDWAY, (3, 2)))]


def test_a_train_may_run_to_the_end_of_a_line_that_is_not_finished():
    game = staged()
    lay(game, 0, (3, 2), (5, 2))
    put_train(game, 0, (3, 2))
    (offer,) = quote_run(view_of(game), MIDWAY)
    assert (offer.actions, offer.unbuilt, offer.stopped_by.code) == ([Move(line((3, 2), (5, 2)))], 4, "no_track")
