"""Lists candidate actions for the player on turn. The referee's own checks decide which are legal."""

import heapq
from collections.abc import Iterator
from contextlib import suppress

from crayonrails import actions
from crayonrails.actions import Action, Build, Deliver, Move
from crayonrails.errors import Refusal
from crayonrails.hexgrid import Milepost
from crayonrails.referee.build import check_build
from crayonrails.referee.movement import walk
from crayonrails.referee.state import GameState
from crayonrails.rules import RENT, SPENDING_LIMIT


def simple_actions(state: GameState) -> Iterator[Action]:
    """Candidates of every kind except moves and sections."""
    board, player = state.board, state.player
    train = board.trains[player.train]
    yield from (actions.EndTurn(), actions.Discard(), actions.Backtrack())
    yield from map(actions.Upgrade, train.upgrades + train.crossgrades)
    yield from deliveries(state)
    for good in dict.fromkeys(player.loads):
        yield from (actions.Drop(good), actions.LoseLoad(good))
    if player.at is not None:
        yield from map(actions.Cross, board.ferry_links.get(player.at, ()))
        if city := board.city_at.get(player.at):
            yield from map(actions.PickUp, city.goods)
    elif not state.in_opening and not state.position.turn.building:
        yield from map(actions.Place, board.city_at)
    for start in _railheads(state):
        for end in board.ferry_links.get(start, ()):
            yield actions.BuildFerry(start, end)


def deliveries(state: GameState) -> Iterator[Deliver]:
    """Candidates for each demand whose good is aboard."""
    player = state.player
    for card_index, card in enumerate(player.hand):
        for demand_index, demand in enumerate(card):
            if demand.good in player.loads:
                yield Deliver(card_index, demand_index)


def sections(state: GameState) -> Iterator[Build]:
    """Every legal build of one section."""
    turn = state.position.turn
    budget = 0 if turn.lost else min(state.player.cash, SPENDING_LIMIT - turn.spent)
    for start in _railheads(state) if budget else ():
        for end, link in state.board.links[start].items():
            if 0 < link.price <= budget and link.edge not in state.track.owner:
                with suppress(Refusal):
                    check_build(state, action := Build((start, end)))
                    yield action


def moves(state: GameState) -> dict[Milepost, Move]:
    """For each milepost in reach, the legal move with the least rent and then the fewest steps."""
    start = state.player.at
    found: dict[Milepost, Move] = {}
    if start is None or not state.position.turn.steps_left:
        return found
    pending: list[tuple[int, int, tuple[Milepost, ...]]] = [(0, 0, (start,))]
    seen = set()
    while pending:
        _, steps, path = heapq.heappop(pending)
        if path[-1] != start:
            found.setdefault(path[-1], Move(path))
        for to, link in state.board.links[path[-1]].items():
            if not link.inner and link.edge not in state.track.owner:
                continue
            try:
                *_, (_, half_rate, owed) = walk(state, (*path, to))
            except Refusal:
                continue
            arrival = (path[-1], to, half_rate, frozenset(owed))
            if arrival not in seen and RENT * len(owed) <= state.player.cash:
                seen.add(arrival)
                heapq.heappush(pending, (len(owed), steps + 1, (*path, to)))
    return found


def _railheads(state: GameState) -> list[Milepost]:
    return sorted(state.board.major_mileposts | state.track.sections_at[state.position.turn.seat].keys())
