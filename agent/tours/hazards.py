"""The event cards in force, as arrays for the router and the timeline.

Durations count the player's own turns, including this one. That equals an event's `turns_left`, because a rival's card
always has one turn to run when the player is on turn.
"""

from functools import lru_cache

import numpy as np

from agent.core.astar import OPEN, OWN
from agent.core.timeline import BUILDING, RUNNING, SLOW
from agent.routing.network import Network
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.position import ActiveEvent
from crayonrails.referee.hazards import hazards_of
from crayonrails.view import View

_BARRED_WEIGHT = 25
_SLOW_WEIGHT = 4


def strikes(graph: Graph, view: View) -> Ints:
    """For each city, how many turns a strike closes it for. An extra entry serves the padding."""
    return _by_place(graph, view.position.active_events)[1]


def on_arcs(network: Network, view: View) -> Ints:
    """Returns `ArcConditions.event_turns`."""
    turns = _by_place(network.graph, view.position.active_events)[0]
    for event in view.position.active_events:
        if hazards_of(view.board, (event,)).struck_seats:
            turns, owner = turns.copy(), network.costs.owner
            if event.seat == view.seat:
                struck = ((owner == OWN) | (owner == OPEN)) & ~network.graph.inner
                turns[:, BUILDING] = np.maximum(turns[:, BUILDING], event.turns_left)
            else:
                struck = owner == event.seat
            turns[struck, RUNNING] = np.maximum(turns[struck, RUNNING], event.turns_left)
    return turns


def detours(network: Network, view: View) -> Ints:
    """For each arc, extra weight for weather and floods that the train could reach before they end."""
    graph = network.graph
    turns = _by_place(graph, view.position.active_events)[0]
    if view.me.at is None:
        return np.zeros(len(turns), np.int32)
    col, row = view.me.at
    distance = np.maximum(abs(graph.arcs.col - col), abs(graph.arcs.row - row))[graph.tail]
    # The turn, counted from 0, in which the train could first be there. Its track is built a turn earlier.
    arrival = (distance - view.position.turn.steps_left + view.train.speed) // view.train.speed
    barred = turns[:, RUNNING] > arrival
    barred |= (network.costs.owner == OPEN) & (turns[:, BUILDING] > np.maximum(arrival - 1, 0))
    extra: Ints = (_BARRED_WEIGHT * barred + _SLOW_WEIGHT * (turns[:, SLOW] > arrival)).astype(np.int32)
    return extra


@lru_cache(maxsize=16)
def _by_place(graph: Graph, active: tuple[ActiveEvent, ...]) -> tuple[Ints, Ints]:
    """Returns the durations for arcs and for cities, leaving out what depends on who owns the track."""
    turns = np.zeros((len(graph.tail), 3), np.int32)
    struck = np.zeros(len(graph.cities) + 1, np.int32)
    head, twin = graph.arcs.head, graph.arcs.twin
    for event in sorted(active, key=lambda event: event.turns_left):
        hazards = hazards_of(graph.board, (event,))
        slow, snowed_in, fogged_in = (
            np.isin(head, [graph.node[at] for at in mileposts])
            for mileposts in (hazards.slow, hazards.snowed_in, hazards.fogged_in)
        )
        closed = snowed_in.copy()
        closed[[graph.land_arc(a, b) for a, b in hazards.flooded if b in graph.board.links[a]]] = True
        closed[[graph.ferry_arc(*ends) + use for ends in hazards.closed_ferries for use in (0, 1)]] = True
        closed |= closed[twin]
        turns[closed, RUNNING] = event.turns_left
        turns[closed | fogged_in | fogged_in[twin], BUILDING] = event.turns_left
        turns[slow, SLOW] = event.turns_left
        struck[[graph.city_index[name] for name in hazards.struck_cities]] = event.turns_left
    return turns, struck
