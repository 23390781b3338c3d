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
    """From 1. Players who are level share a place."""
    cash_needed: int | None
    """None for a player who could no longer win: one who resigned, or who was cut off from a major that it needed."""


def finishes(game: GameState) -> list[Finish]:
    """By seat. The winner is first, and those who resigned share the last place."""
    position = game.position
    keys: list[tuple[float, float]] = []
    needs = []
    need: int | None
    for seat, player in enumerate(position.players):
        short = position.cash_to_win + player.debt - player.cash
        if seat == position.winner:
            key, need = (-inf, 0.0), 0
        elif player.resigned:
            key, need = (inf, inf), None
        # Sudden death goes to the richest, whatever the majors (R53).
        elif (track := 0 if position.ending == "sudden_death" else _price_of_majors(game, seat)) is None:
            key, need = (inf, short), None
        else:
            key, need = (short + track, 0), max(short + track, 0)
        keys.append(key)
        needs.append(need)
    return [Finish(1 + sum(other < key for other in keys), need) for key, need in zip(keys, needs, strict=True)]


def _price_of_majors(game: GameState, seat: int) -> int | None:
    """Of the track that joins the majors still missing, the cheapest first. None if there is no way."""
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
