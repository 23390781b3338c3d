"""Lets a bot play one seat of a staged game."""

from crayonrails.boardfile import City, Demand
from crayonrails.bot import find_bot
from crayonrails.events import Delivered
from crayonrails.view import View
from tests.staging import CITIES, end_turns, of_kind, put_train, staged

PLANNERS = ["greedy", "classic", "plain", "swift"]


def only(good, city, payout):
    """A card with one demand, three times over."""
    return (Demand(good, city, payout),) * 3


JUNKYARD = City("Junkyard", (14, 9), "small", ("Junk",))
WORTHLESS = only("Junk", "Gamma", 1)


def game_with(hand, later=(), *, cash, at=None, loads=(), players=1, **parts):
    """Seat 0 holds `hand`, filled up with worthless cards, and then draws `later`."""
    hands = [*hand, *[WORTHLESS] * (3 * players - len(hand))]
    parts["cities"] = (*parts.get("cities", CITIES), JUNKYARD)
    game = staged(players, [*hands, *later, *[WORTHLESS] * 30], **parts)
    game.position.chips["Junk"] = 0
    game.position.players[0].cash = cash
    if at:
        put_train(game, 0, at, loads)
    return game


def delivered(found):
    return [(event.demand.good, event.demand.city) for event in of_kind(found, Delivered)]


def view_of(game, seat, news=()):
    return View(game.board, game.position_for(seat), game.track.copy(), seat, news)


class Seated:
    """Any refusal fails the test. The other seats only end their turns."""

    def __init__(self, game, name="swift", seat=0, explain=None):
        self.game, self.seat = game, seat
        self.bot = find_bot(name).create(0, seat, explain)
        self.bot.prepare(game.board)
        self.actions, self.events = [], []
        self._news = []

    def play_turn(self):
        """Returns the turn's events."""
        game, first = self.game, len(self.events)
        while game.position.turn.seat != self.seat:
            self._news += end_turns(game)
        turn = game.position.turn
        while game.position.turn is turn and not game.position.ending:
            action = self.bot.act(view_of(game, self.seat, self._news))
            self._news = game.apply(self.seat, action)
            self.actions.append(action)
            self.events += self._news
        return self.events[first:]

    def play_until(self, kind=Delivered, count=1, most_turns=12):
        """Returns the events up to and with the `count`th of `kind`."""
        for _ in range(most_turns):
            self.play_turn()
            found = [index for index, event in enumerate(self.events) if isinstance(event, kind)]
            if len(found) >= count:
                return self.events[: found[count - 1] + 1]
        raise AssertionError(f"no {kind.__name__} in {most_turns} turns: {self.actions}")
