"""The order in which a game's players finished, by the cash that each still needed to win."""

from itertools import combinations
from math import inf
from typing import NamedTuple

from crayonrails.events import Built, FerryBuilt
from crayonrails.queries.route import missing_legs
from crayonrails.referee.state import GameState
from crayonrails.view import View


class Finish(NamedTuple):
    place: int
    """The first place is 1. Players who are level share a place."""
    cash_needed: int | None
    """None for a player who resigned, or who was cut off from a major that it needed."""


def finishes(game: GameState) -> list[Finish]:
    """Returns each seat's finish. The winner is first, and players who resigned share the last place."""
    keys, needs = zip(*(_rank(game, seat) for seat in range(len(game.position.players))), strict=True)
    return [Finish(1 + sum(other < key for other in keys), need) for key, need in zip(keys, needs, strict=True)]


def _rank(game: GameState, seat: int) -> tuple[tuple[float, float], int | None]:
    """Returns a sort key and the cash needed."""
    position, player = game.position, game.position.players[seat]
    if seat == position.winner:
        return (-inf, 0), 0
    if player.resigned:
        return (inf, inf), None
    shortfall = position.cash_to_win + player.debt - player.cash
    # Sudden death goes to the richest, whatever the majors (R53).
    track = 0 if position.ending == "sudden_death" else _price_of_majors(game, seat)
    return ((inf, shortfall), None) if track is None else ((shortfall + track, 0), max(shortfall + track, 0))


def _price_of_majors(game: GameState, seat: int) -> int | None:
    """The price of joining the missing majors, the cheapest first. None if they cannot be joined."""
    board, track, price = game.board, game.track.copy(), 0
    while len(joined := track.joined_majors(board, seat)) < board.rules.majors_to_win:
        view = View(board, game.position, track, seat)
        if joined:
            routes = [view.route(city) for city in board.majors if city.name not in joined]
        elif board.rules.majors_to_win > 1:
            routes = [view.route(end, start) for start, end in combinations(board.majors, 2)]
        else:  # Any section out of a major will do.
            exits = (link for at in board.major_mileposts for link in board.links[at].values() if not link.inner)
            return min((link.price for link in exits), default=None)
        route = min(filter(None, routes), key=lambda route: route.price, default=None)
        if route is None or not (legs := missing_legs(view, seat, route.path)):
            return None
        price += route.price
        for leg in legs:
            track.record(FerryBuilt(seat, leg.edge, leg.price) if leg.is_ferry else Built(seat, leg.edge, leg.price))
    return price
