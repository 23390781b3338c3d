"""Placing and running the train (R11–R18, R52)."""

from collections.abc import Iterator, Sequence

from crayonrails.actions import Backtrack, Cross, Move, Place
from crayonrails.errors import Refusal
from crayonrails.events import Backtracked, Crossed, Event, Moved, Placed, RentPaid
from crayonrails.hexgrid import Milepost, edge_between, show
from crayonrails.referee.state import GameState
from crayonrails.referee.turns import pass_turn
from crayonrails.rules import RENT

StepResult = tuple[int, bool, tuple[int, ...]]
"""The steps left after a step, whether the train is at half rate, and the rivals who are now owed rent."""


def _check_operating(state: GameState) -> None:
    if state.in_opening:
        raise Refusal("R7", "opening", "the opening rounds are for building only")
    if state.position.turn.building:
        raise Refusal("R8", "operating_over", "the train does not operate once the player has spent on building")


def operating_milepost(state: GameState) -> Milepost:
    """Where the train stands. Raises `Refusal` if it may not operate now."""
    _check_operating(state)
    at = state.player.at
    if at is None:
        raise Refusal("R11", "not_placed", "the train has not been placed")
    return at


def place(state: GameState, action: Place) -> list[Event]:
    _check_operating(state)
    if state.player.at is not None:
        raise Refusal("R11", "already_placed", "the train is already on the board")
    if action.at not in state.board.city_at:
        raise Refusal("R11", "not_a_city", f"a train is placed on a city, and {show(action.at)} is none")
    state.player.at = action.at
    state.apply_weather()
    return [Placed(state.position.turn.seat, action.at)]


def walk(state: GameState, path: Sequence[Milepost]) -> Iterator[StepResult]:
    """Checks `path` step by step, changing nothing, and raises a `Refusal` at the first illegal step.

    Whether the rent can be paid is left to the caller.
    """
    at = operating_milepost(state)
    if path[0] != at:
        raise Refusal("R12", "wrong_start", f"the path starts at {show(path[0])}, the train at {show(at)}")
    board, turn, owner_of = state.board, state.position.turn, state.track.owner
    seat = turn.seat
    hazards = state.hazards if state.position.active_events else None
    if hazards and not hazards.affects_running:
        hazards = None
    behind, steps_left, half_rate = state.player.came_from, turn.steps_left, turn.half_rate
    owed: tuple[int, ...] = ()
    for to in path[1:]:
        edge = (at, to) if at < to else (to, at)
        owner = owner_of.get(edge)
        if owner is None and not ((link := board.links[at].get(to)) and link.inner):
            if to in board.ferry_links.get(at, ()):
                raise Refusal("R17", "ferry", f"the train stops at {show(at)} and crosses in a later turn")
            raise Refusal("R12", "no_track", f"no section joins {show(at)} to {show(to)}")
        if to == behind and not (board.rules.reverse_anywhere or at in board.stations):
            raise Refusal("R13", "reversing", f"{show(at)} is no city or ferry's end, so the train cannot turn")
        if hazards:
            if refusal := hazards.running_refusal(edge, owner):
                raise refusal
            if not half_rate and to in hazards.slow:
                half_rate, steps_left = True, board.rules.halve(steps_left)
        if steps_left < 1:
            rule = "R16" if half_rate else "R12"
            raise Refusal(rule, "too_far", f"the train has no step left at {show(at)}")
        if owner != seat and owner is not None and owner not in turn.rent_paid and owner not in owed:
            owed += (owner,)
        steps_left -= 1
        behind, at = at, to
        yield steps_left, half_rate, owed


def move(state: GameState, action: Move) -> list[Event]:
    *_, (steps_left, half_rate, owed) = walk(state, action.path)
    events = _pay_rent(state, owed, action.borrow) if owed or action.borrow else []
    turn, player = state.position.turn, state.player
    turn.steps_left, turn.half_rate, turn.may_cross = steps_left, half_rate, False
    player.came_from, player.at = action.path[-2:]
    events.append(Moved(turn.seat, action.path[-1], len(action.path) - 1))
    return events


def cross(state: GameState, action: Cross) -> list[Event]:
    at = operating_milepost(state)
    turn, player, rules = state.position.turn, state.player, state.board.rules
    ends = edge_between(at, action.to)
    if ends not in state.board.ferries:
        raise Refusal("R17", "no_ferry", f"no ferry joins {show(at)} to {show(action.to)}")
    operator = state.track.ferry_operator(ends, turn.seat)
    if operator is None:
        raise Refusal("R17", "ferry_not_built", "nobody has built this ferry")
    if operator != turn.seat and not rules.ferry_rental:
        raise Refusal("R18", "ferry_not_rented", "in this game a ferry carries only its owners")
    if not turn.may_cross:
        raise Refusal("R17", "ferry_too_soon", "a train crosses only from where it began the turn")
    if refusal := state.hazards.running_refusal(ends, operator, is_ferry=True):
        raise refusal
    events = _pay_rent(state, () if operator == turn.seat else (operator,), action.borrow)
    state.slow_down()
    turn.steps_left -= rules.ferry_step
    turn.may_cross = False
    player.at, player.came_from = action.to, None
    events.append(Crossed(turn.seat, action.to))
    return events


def backtrack(state: GameState, action: Backtrack) -> list[Event]:
    if not state.board.rules.backtracking:
        raise Refusal("R52", "option_off", "backtracking is not part of this game")
    at = operating_milepost(state)
    turn, player = state.position.turn, state.player
    if turn.acted:
        raise Refusal("R52", "already_acted", "backtracking takes the whole turn, and this one has begun")
    if player.came_from is None:
        raise Refusal("R52", "facing_both_ways", "the train may already leave in any direction")
    owner = state.track.owner.get(edge_between(at, player.came_from), turn.seat)
    events = _pay_rent(state, () if owner == turn.seat else (owner,), action.borrow)
    player.came_from = None
    events.append(Backtracked(turn.seat))
    return pass_turn(state, events)


def _pay_rent(state: GameState, owners: tuple[int, ...], borrow: bool) -> list[Event]:
    """This can raise `Refusal`, so call it before any other change."""
    state.check_funds(RENT * len(owners), "the rent", borrow)
    turn = state.position.turn
    events = state.pay(RENT * len(owners))
    for owner in owners:
        state.position.players[owner].cash += RENT
        events.append(RentPaid(turn.seat, owner, RENT))
    turn.rent_paid += owners
    return events
