"""R56 on staged positions."""

import pytest

from crayonrails.actions import Build, BuildFerry, Resign
from crayonrails.boardfile import City, Crossing, Ferry
from crayonrails.errors import Refusal
from crayonrails.events import Built, WashedOut
from crayonrails.hexgrid import edge_between, neighbours, within
from crayonrails.view import View
from tests.staging import (
    BETA,
    CITIES,
    ROWS,
    edges_east_of,
    end_turns,
    lay,
    lay_ferry,
    play,
    refused,
    staged,
    terrain,
)

WALL = edges_east_of(9)
"""It parts Beta from the other majors."""
GAP, SECOND_GAP, THIRD_GAP = (((9, row), (10, row)) for row in (6, 8, 10))
FERRY = Ferry("Strait", ((8, 8), (11, 8)), 4)


def own(game, seat, edges):
    for edge in edges:
        game.track.record(Built(seat, edge, 0))


def walled(gaps, players=2, **parts):
    """Seat 0 holds every edge of the wall but the gaps, and can build on those."""
    game = staged(players, **parts)
    own(game, 0, [edge for edge in WALL if edge not in gaps and edge[1] in game.board.links[edge[0]]])
    for west, _ in gaps:
        lay(game, 0, (8, west[1]), west)
    return game


def channel(rows, players, **parts):
    """Columns 9 and 10 are water, but for these rows. Every seat has track up to each of the passes."""
    water = {(column, row): " " for column in (9, 10) for row in range(ROWS) if row not in rows}
    game = staged(players, terrain=terrain(water), **parts)
    for row in rows:
        for seat, start in enumerate(neighbours((8, row))[1 : players + 1]):
            lay(game, seat, start, (8, row))
    return game


def through(row):
    return Build(tuple((column, row) for column in range(8, 12)))


def test_r56_the_last_gap_in_a_wall_is_left_for_the_rival():
    game = walled([GAP, SECOND_GAP])
    play(game, Build(SECOND_GAP))
    assert refused(game, Build(GAP)) == "R56 walls_off"
    end_turns(game)
    lay(game, 1, (9, 6), (9, 7))
    play(game, Build(GAP))


def test_r56_one_build_may_not_close_two_last_gaps():
    gaps = [((9, 6), (10, 6)), ((9, 7), (10, 6))]
    assert refused(walled(gaps), Build(((9, 6), (10, 6), (9, 7)))) == "R56 walls_off"


def test_r56_a_distant_ring_round_a_major_cannot_be_closed():
    game, inside = staged(), within([BETA], 2)
    links = game.board.links
    ring = [edge_between(a, b) for a in sorted(inside) for b in links[a] if b not in inside]
    own(game, 0, ring[1:])
    assert refused(game, Build(ring[0])) == "R56 walls_off"


@pytest.mark.parametrize(
    "rules", [{"right_of_access": "section"}, {"right_of_access": "section", "city_limits": False}]
)
def test_r56_is_lifted_by_section(rules):
    game = walled([GAP], rules=rules)
    play(game, Build(GAP))
    assert game.track.owner[GAP] == 0


def test_r56_holds_without_city_limits():
    assert refused(walled([GAP], rules={"city_limits": False}), Build(GAP)) == "R56 walls_off"


def test_r56_each_rival_keeps_a_gap_of_its_own():
    game = walled([GAP, SECOND_GAP, THIRD_GAP], players=3)
    play(game, Build(THIRD_GAP))
    assert refused(game, Build(GAP)) == "R56 walls_off"


def test_r56_a_rival_who_is_through_needs_no_gap():
    game = walled([GAP, SECOND_GAP, THIRD_GAP], players=3)
    own(game, 2, [THIRD_GAP])
    play(game, Build(SECOND_GAP))
    assert refused(game, Build(GAP)) == "R56 walls_off"


def test_r56_track_on_both_sides_of_a_wall_is_no_way_through_it():
    game = walled([GAP, SECOND_GAP], players=3)
    lay(game, 2, (3, 2), (5, 2))
    lay(game, 2, (13, 2), (15, 2))
    assert refused(game, Build(GAP)) == "R56 walls_off"


def test_r56_a_rival_who_has_resigned_needs_no_gap():
    game = walled([GAP, SECOND_GAP], players=3)
    end_turns(game, 2)
    play(game, Resign(), Build(SECOND_GAP))
    assert refused(game, Build(GAP)) == "R56 walls_off"


def test_r56_a_bridge_that_is_washed_out_becomes_a_gap():
    game = walled([GAP, SECOND_GAP])
    own(game, 1, [GAP])
    play(game, Build(SECOND_GAP))
    game.track.record(WashedOut((GAP,)))
    assert refused(game, Build(GAP)) == "R56 walls_off"


@pytest.mark.parametrize(("cost", "is_a_way"), [(19, True), (20, False)])
def test_r56_an_edge_too_dear_for_a_turn_is_no_way(cost, is_a_way):
    game = walled([GAP, SECOND_GAP], crossings=(Crossing("Gulf", "inlet", cost, (SECOND_GAP,)),))
    assert View(game.board, game.position, game.track, 0).is_legal(Build(GAP)) == is_a_way


@pytest.mark.parametrize(("owners", "is_a_way"), [((), True), ((0,), True), ((0, 2), False), ((0, 1), True)])
def test_r56_a_full_ferry_is_no_way(owners, is_a_way):
    game = walled([GAP, SECOND_GAP], players=3, ferries=(FERRY,))
    own(game, 2, [SECOND_GAP])
    for seat in owners:
        lay_ferry(game, seat, FERRY)
    assert View(game.board, game.position, game.track, 0).is_legal(Build(GAP)) == is_a_way


def test_r56_the_last_place_on_a_ferry_is_left_for_the_rival():
    game = walled([], players=3, ferries=(FERRY,))
    lay(game, 0, (7, 8), (8, 8))
    lay_ferry(game, 2, FERRY)
    assert refused(game, BuildFerry(*FERRY.ends)) == "R56 walls_off"


TOWN = City("Gate", (9, 10), "small", ("Salt",))
AT_TOWN = [edge for edge in WALL if TOWN.at in edge]


def gate(players):
    """The wall is open at a gap and through a small city, and seat 2 is through elsewhere."""
    game = staged(players, cities=(*CITIES, TOWN))
    own(game, 0, [edge for edge in WALL if edge not in (GAP, SECOND_GAP, *AT_TOWN)])
    own(game, 2, [SECOND_GAP])
    lay(game, 0, (8, 6), (9, 6))
    return game


@pytest.mark.parametrize(("present", "is_a_way"), [((), True), ((0,), True), ((0, 2), False), ((1, 2), True)])
def test_r56_a_full_city_is_no_way(present, is_a_way):
    game = gate(3)
    for seat, start in zip(present, [(8, 9), (9, 9)], strict=False):
        lay(game, seat, start, TOWN.at)
    assert View(game.board, game.position, game.track, 0).is_legal(Build(GAP)) == is_a_way


def test_r56_a_city_is_no_way_for_a_rival_with_all_three_sections_there():
    game = gate(3)
    for start in (8, 9), (9, 9), (8, 10):
        lay(game, 1, start, TOWN.at)
    assert refused(game, Build(GAP)) == "R56 walls_off"


def test_r56_the_last_place_in_a_city_is_left_for_the_rival_who_must_pass_it():
    game = gate(3)
    play(game, Build(GAP))
    lay(game, 2, (8, 9), TOWN.at)
    assert refused(game, Build(((9, 9), TOWN.at))) == "R56 walls_off"


def test_r56_a_players_own_only_way_is_allowed():
    game = channel([6], players=3)
    play(game, through(6))
    assert game.track.owner[GAP] == 0


def test_r56_of_too_few_passes_each_player_takes_one():
    game = channel([6, 8], players=3)
    play(game, through(8))
    assert refused(game, through(6)) == "R56 walls_off"
    end_turns(game)
    play(game, through(6))


def test_r56_a_player_may_not_begin_one_pass_and_block_the_other():
    game = channel([6, 8], players=3)
    play(game, Build(((8, 8), (9, 8), (10, 8))))
    assert refused(game, Build(((8, 6), (9, 6), (10, 6)))) == "R56 walls_off"


def test_r56_a_player_who_is_shut_out_may_not_shut_out_the_one_who_got_through():
    game = channel([6], players=2)
    own(game, 1, [GAP])
    lay(game, 0, (12, 6), (11, 6))
    assert refused(game, Build(((11, 6), (10, 6)))) == "R56 walls_off"


def test_r30_r56_a_city_in_the_only_pass_can_be_entered_and_left():
    parts = {"cities": (*CITIES, City("Gate", (10, 6), "medium", ("Salt",)))}
    play(channel([6], players=3, **parts), through(6))
    game = channel([6], players=3, rules={"right_of_access": "section"}, **parts)
    assert refused(game, through(6)) == "R30 shuts_out"


def test_r56_the_refusal_names_the_section_the_rival_and_the_majors():
    game = walled([GAP])
    with pytest.raises(Refusal, match=r"\[9, 6\] to \[10, 6\] is the last way of seat 1 between Alpha and Beta"):
        play(game, Build(((9, 6), (10, 6), (11, 6))))
