"""Setting up a game, and `apply`, through which every action passes."""

from collections.abc import Callable, Sequence
from typing import Any

from crayonrails import actions
from crayonrails.actions import Action, well_formed
from crayonrails.board import Board
from crayonrails.boardfile import DeckCard
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Event, without_rivals_cards
from crayonrails.position import Player, Position, Turn
from crayonrails.referee import build, loads, movement, turns
from crayonrails.referee.cards import fill_hands
from crayonrails.referee.deck import Deck, random_stream
from crayonrails.referee.state import GameState
from crayonrails.rules import HAND_SIZE, MAX_PLAYERS
from crayonrails.track import Track

_HANDLERS: dict[type, Callable[[GameState, Any], list[Event]]] = {
    actions.Place: movement.place,
    actions.Move: movement.move,
    actions.Cross: movement.cross,
    actions.Backtrack: movement.backtrack,
    actions.PickUp: loads.pick_up,
    actions.Drop: loads.drop,
    actions.Deliver: loads.deliver,
    actions.Build: build.build,
    actions.BuildFerry: build.build_ferry,
    actions.Upgrade: build.upgrade,
    actions.Discard: turns.discard,
    actions.LoseLoad: turns.lose_load,
    actions.EndTurn: turns.end_turn,
    actions.Resign: turns.resign,
}


def apply(state: GameState, seat: int, action: Action) -> list[Event]:
    """Carries out a legal action. Raises `Refusal` or `MalformedAction`, with nothing changed, for any other."""
    action = well_formed(action)
    turn = state.position.turn
    if state.position.ending:
        raise Refusal("R44", "game_over", "the game is over")
    if seat != turn.seat:
        raise Refusal("R8", "out_of_turn", f"it is the turn of seat {turn.seat}, not of seat {seat}")
    if turn.lost and not isinstance(action, actions.LoseLoad | actions.EndTurn | actions.Resign):
        rule = "R9" if isinstance(action, actions.Discard) else "R38"
        raise Refusal(rule, "turn_lost", "this turn is lost to a derailment: name the load, or end the turn")
    events = _HANDLERS[type(action)](state, action)
    turn.acted = True
    return events


def cards_in_play(board: Board, stacked: Sequence[DeckCard] | None = None) -> list[DeckCard]:
    """The board's own cards, or those of a deck file, without events if the rules leave them out (R35)."""
    cards: Sequence[DeckCard] = [*board.file.cards, *range(len(board.file.events))] if stacked is None else stacked
    return [card for card in cards if board.rules.events or not isinstance(card, int)]


def new_deck(board: Board, seed: int, stacked: Sequence[DeckCard] | None = None) -> Deck:
    """The board's cards shuffled by `seed`, or `stacked` in its own order until it runs out (R5)."""
    deck = Deck(cards_in_play(board, stacked), random_stream(seed, "deck"))
    if stacked is None:
        deck.shuffle_in()
    return deck


def check_setup(board: Board, players: int, cards: Sequence[DeckCard]) -> None:
    """Raises `BadInput` unless this many players can play on this board with these cards."""
    if not 1 <= players <= MAX_PLAYERS:
        raise BadInput(f"a game has 1 to {MAX_PLAYERS} players, not {players} (R3)")
    if board.rules.honeymoon and players != 2:
        raise BadInput(f"the honeymoon game has two players, not {players} (R54)")
    demand_cards = sum(not isinstance(card, int) for card in cards)
    if demand_cards < HAND_SIZE * players:
        raise BadInput(f"the deal takes {HAND_SIZE * players} demand cards, and the deck has {demand_cards} (R4)")


class Game(GameState):
    """A game with its deck, dealt and ready for the first action. Never hand one to a bot."""

    __slots__ = ("deal",)

    def __init__(self, board: Board, players: int, deck: Deck) -> None:
        check_setup(board, players, deck.pile)
        rules = board.rules
        position = Position(
            round=1,
            turn=Turn(0),
            players=[Player(rules.start_cash, rules.trains[0].name) for _ in range(players)],
            chips={good: max(count - rules.honeymoon, 1) for good, count in board.file.chips.items()},
            cash_to_win=rules.cash_to_win,
        )
        super().__init__(board, position, Track(players), deck)
        self.deal: list[Event] = []
        """The events of the set-up."""
        fill_hands(self, range(players), self.deal)
        turns.begin_turn(self, 0, self.deal)

    apply = apply

    def position_for(self, seat: int | None) -> Position:
        """A copy of the position as `seat` may see it (R6). A spectator's seat is None."""
        position = self.position.copy()
        if not self.board.rules.open_hands:
            for other, player in enumerate(position.players):
                if other != seat:
                    player.hand = ()
        return position

    def events_for(self, seat: int | None, events: list[Event]) -> list[Event]:
        return events if self.board.rules.open_hands else without_rivals_cards(events, seat)
