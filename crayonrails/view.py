"""What a player at the table sees, and the queries that a bot can make of it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from crayonrails.actions import Action, Build, BuildFerry, Cross, Deliver, Move
from crayonrails.board import Board
from crayonrails.boardfile import Card, City
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Event, Purchase, RentPaid
from crayonrails.hexgrid import Milepost
from crayonrails.names import Names
from crayonrails.position import Player, Position
from crayonrails.queries import legal_actions
from crayonrails.queries.route import Route, next_build, next_move
from crayonrails.referee.access.walls import walls_are_forbidden
from crayonrails.referee.access.ways import ways_of
from crayonrails.referee.game import apply
from crayonrails.referee.state import GameState
from crayonrails.rules import SPENDING_LIMIT, Train
from crayonrails.track import Track

if TYPE_CHECKING:
    from crayonrails.queries.route_finder import RouteFinder

Location = str | City | Milepost
"""A city, its name, or a milepost."""

TIE_BREAK = 0.001
"""A step cost so small that it only selects the shortest of the cheapest routes."""


class View(GameState):
    """One seat's copy of the game, valid until the bot acts on it. It has no deck and no seed."""

    __slots__ = ("_finders", "news", "refusal", "seat")

    def __init__(
        self,
        board: Board,
        position: Position,
        track: Track,
        seat: int,
        news: Sequence[Event] = (),
        refusal: Refusal | None = None,
    ) -> None:
        super().__init__(board, position, track)
        self.seat = seat
        self.news = news
        self.refusal = refusal
        self._finders: dict[float, RouteFinder] = {}

    @property
    def me(self) -> Player:
        return self.position.players[self.seat]

    @property
    def hand(self) -> tuple[Card, ...]:
        return self.me.hand

    @property
    def train(self) -> Train:
        return self.board.trains[self.me.train]

    @property
    def city(self) -> City | None:
        return self.board.city_at.get(self.me.at) if self.me.at else None

    @property
    def budget(self) -> int:
        """What can still be spent on track or the train this turn."""
        return min(self.me.cash, SPENDING_LIMIT - self.position.turn.spent)

    def joined_majors(self) -> list[str]:
        return self.track.joined_majors(self.board, self.seat)

    def after(self, action: Action) -> "View":
        """The view as it would be after `action`, but with no card drawn. Raises `Refusal` if it is illegal."""
        track = self.track.copy() if isinstance(action, Build | BuildFerry) else self.track
        view = View(self.board, self.position.copy(), track, self.seat)
        view.news = apply(view, self.seat, action)
        return view

    def is_legal(self, action: Action) -> bool:
        try:
            self.after(action)
        except Refusal:
            return False
        return True

    def legal_actions(self) -> list[Action]:
        """The legal actions except resigning, with one move to each milepost in reach and builds of one section."""
        if self.position.ending or self.position.turn.seat != self.seat:
            return []
        legal: list[Action] = [action for action in legal_actions.simple_actions(self) if self.is_legal(action)]
        return [*legal, *legal_actions.moves(self).values(), *legal_actions.sections(self)]

    def deliveries(self) -> list[Deliver]:
        return [action for action in legal_actions.deliveries(self) if self.is_legal(action)]

    def payout(self, delivery: Deliver) -> int:
        return self.hand[delivery.card][delivery.demand].payout

    def reachable(self) -> dict[Milepost, tuple[Milepost, ...]]:
        """Each milepost that the train can run to now, with the path of least rent and then of fewest steps."""
        return {to: move.path for to, move in legal_actions.moves(self).items()}

    def price(self, action: Action) -> int:
        """What `action` costs in track, train or rent. Raises `Refusal` if it is illegal."""
        news = self.after(action).news
        rent = sum(event.amount for event in news if isinstance(event, RentPaid))
        return rent + sum(event.price for event in news if isinstance(event, Purchase))

    def route(self, to: Location, start: Location | None = None, step_cost: float = TIE_BREAK) -> Route | None:
        """The cheapest route from `start`. The default is the player's main line, or any major if there is no track.

        Own track is free and rivals' is avoided. A higher `step_cost` buys a shorter run. None if there is no way.
        """
        finder, goals = self._finder(step_cost), self._mileposts(to)
        return finder.from_network(goals) if start is None else finder.between(self._mileposts(start), goals)

    def train_route(self, to: Location, step_cost: float = TIE_BREAK) -> Route | None:
        """Like `route`, but from the train, which reverses only where it may. None until the train is placed."""
        return self.me.at and self._finder(step_cost).from_train(self.me.at, self._mileposts(to))

    def next_build(self, route: Route | None) -> Build | BuildFerry | None:
        """The longest legal build at the start of the first gap in `route`, if any."""
        return next_build(self, self.seat, route, self.is_legal) if route else None

    def next_move(self, route: Route | None) -> Move | Cross | None:
        """The longest run along `route` that is legal now, or its ferry crossing, if any."""
        return next_move(self, route, self.is_legal) if route else None

    def _finder(self, step_cost: float) -> "RouteFinder":
        if step_cost not in self._finders:
            from crayonrails.queries.route_finder import RouteFinder  # Only bots that ask for routes wait for numpy.

            if not step_cost >= 0:
                raise BadInput(f"step_cost is 0 or more, not {step_cost}")
            state = GameState(self.board, self.position, self.track)
            self._finders[step_cost] = RouteFinder(state, self.seat, step_cost)
        return self._finders[step_cost]

    def _mileposts(self, place: Location) -> tuple[Milepost, ...]:
        board = self.board
        name = place.name if isinstance(place, City) else place
        if isinstance(name, str):
            return board.mileposts_of[name if name in board.cities else Names("city", board.cities).resolve(name)]
        if name not in board.terrain:
            raise BadInput(f"there is no milepost at {name}")
        return (name,)


class Observer:
    """Follows a game's events for one seat and makes its views, in the referee's process or in a client."""

    def __init__(self, board: Board, players: int, seat: int) -> None:
        self._board = board
        self._seat = seat
        self._track = Track(players)
        self._news: list[Event] = []

    def observe(self, events: Iterable[Event]) -> None:
        self._news.extend(events)

    def view(self, position: Position, refusal: Refusal | None = None) -> View:
        news, self._news = self._news, []
        for event in news:
            self._track.record(event)
        view = View(self._board, position, self._track, self._seat, news, refusal)
        if walls_are_forbidden(view):
            ways_of(self._board, self._track)  # Otherwise each copy would update the cache from the first turn.
        # The bot gets a copy, so that it cannot corrupt the track to which later events are applied.
        view.track = self._track.copy()
        return view
