"""R56: no build may take away a rival's last way to join a major with its own track."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from crayonrails.errors import Refusal
from crayonrails.hexgrid import Edge, show
from crayonrails.referee.access.flows import Flow, Group, capacities, flow_graph_of, max_flow
from crayonrails.referee.access.ways import depends_on, losses
from crayonrails.referee.state import GameState
from crayonrails.track import Track


class Reserved(NamedTuple):
    """A section or a ferry that must be left for rivals."""

    edge: Edge
    is_ferry: bool
    refusal: Refusal


def walls_are_forbidden(state: GameState) -> bool:
    return state.board.rules.right_of_access == "path" and len(state.position.players) > 1


def check_walls(state: GameState, seat: int, sections: Sequence[Edge], ferries: Sequence[Edge] = ()) -> None:
    if reserved := first_reserved(state, seat, sections, ferries):
        raise reserved.refusal


def first_reserved(
    state: GameState, seat: int, sections: Sequence[Edge], ferries: Sequence[Edge] = ()
) -> Reserved | None:
    """The first piece that R56 forbids, if the player builds `sections` and then `ferries` in order."""
    track = state.track
    if not walls_are_forbidden(state) or not any(losses(state.board, track, seat, sections, ferries)):
        return None
    for index, edge in enumerate([*sections, *ferries]):
        is_ferry = index >= len(sections)
        piece = ([], [edge]) if is_ferry else ([edge], [])
        lost = (loss for loss in losses(state.board, track, seat, *piece) if _are_playing(state, loss[0]))
        if (first := next(lost, None)) and not depends_on(state.board, track, seat, *piece):
            for group, flow in chain([first], lost):
                if not _is_fair_share(state, track, seat, piece, group, flow):
                    return Reserved(edge, is_ferry, _refusal(state, edge, group, flow))
        track = track.with_built(seat, *piece)
    return None


def _are_playing(state: GameState, group: Group) -> bool:
    return not any(state.position.players[seat].resigned for seat in group.seats)


def _is_fair_share(
    state: GameState, track: Track, seat: int, piece: tuple[list[Edge], list[Edge]], group: Group, flow: Flow
) -> bool:
    """Whether the player is taking its first lane of a pass that it can use and that is too narrow for everyone.

    That is the case if the rivals would lose this line even without the player's earlier track.
    """
    graph, ends = flow_graph_of(state.board), (flow.start, flow.goal)
    if max_flow(graph, capacities(graph, track, (seat,)), *ends, 1)[1]:
        return False
    this_alone = track.without(seat).with_built(seat, *piece)
    return max_flow(graph, capacities(graph, this_alone, group.seats), *ends, flow.value)[1] is not None


def _refusal(state: GameState, edge: Edge, group: Group, flow: Flow) -> Refusal:
    between = " and ".join(state.board.city_at[at].name for at in (flow.goal, flow.start))
    seats = ", ".join(map(str, group.seats))
    need = f"the last way of seat {seats}" if len(group.seats) == 1 else f"needed for seats {seats} to have a way each"
    return Refusal("R56", "walls_off", f"{show(edge[0])} to {show(edge[1])} is {need} between {between}")
