"""Drawing cards, and what an event card does at the moment it is drawn (R5, R22, R35–R42)."""

from collections.abc import Container, Iterable

from crayonrails.boardfile import Card, DeckCard, Derailment, Flood, Storm, Tax
from crayonrails.events import Derailed, Discarded, Drew, Event, EventDrawn, EventSetAside, Reshuffled, Taxed, WashedOut
from crayonrails.hexgrid import Milepost
from crayonrails.position import ActiveEvent
from crayonrails.referee.deck import Deck
from crayonrails.referee.state import GameState
from crayonrails.rules import HAND_SIZE

_TAX_ABOVE = ((200, 25), (150, 20), (100, 15), (50, 10))  # R42


def discard_cards(state: GameState, cards: Iterable[Card], events: list[Event]) -> None:
    for card in cards:
        events.append(Discarded(state.position.turn.seat, card))
        if state.deck is not None:
            state.deck.discards.append(card)


def fill_hands(state: GameState, seats: Iterable[int], events: list[Event]) -> None:
    deck = state.deck
    if deck is None:
        return
    set_aside = []
    for seat in seats:
        player = state.position.players[seat]
        while len(player.hand) < HAND_SIZE:
            card = _draw(state, deck, events)
            if not isinstance(card, int):
                player.hand += (card,)
                events.append(Drew(seat, card))
            elif state.in_opening:
                set_aside.append(card)
                events.append(EventSetAside(card))
            else:
                _resolve(state, deck, card, events)
    if set_aside and not state.board.rules.fast_game:
        deck.shuffle_in(set_aside)
    state.position.cards_left = len(deck.pile)


def _draw(state: GameState, deck: Deck, events: list[Event]) -> DeckCard:
    if not deck.pile:
        deck.reshuffle()
        events.append(Reshuffled())
    card = deck.draw()
    if not deck.pile:
        state.position.deck_ran_out = True
    return card


def _resolve(state: GameState, deck: Deck, index: int, events: list[Event]) -> None:
    board, position = state.board, state.position
    card = board.file.events[index]
    events.append(EventDrawn(position.turn.seat, index))
    if isinstance(card, Tax):
        deck.discards.append(index)
        if not board.rules.fast_game:
            _tax(state, events)
    elif isinstance(card, Derailment):
        deck.discards.append(index)
        _derail(state, board.event_areas[index], events)
    else:
        position.active_events += (ActiveEvent(index, position.turn.seat, turns_left=2),)
        state.apply_weather()
        if isinstance(card, Flood):
            bridges = WashedOut(tuple(sorted(board.crossing_edges[card.river] & state.track.owner.keys())))
            state.track.record(bridges)
            events.append(bridges)
        elif isinstance(card, Storm) and card.derails:
            _derail(state, board.event_areas[index] & board.ferry_links.keys(), events)


def _tax(state: GameState, events: list[Event]) -> None:
    for seat, player in enumerate(state.position.players):
        amount = next((tax for floor, tax in _TAX_ABOVE if player.cash > floor), 0)
        if amount and not player.resigned:
            player.cash -= amount
            events.append(Taxed(seat, amount))


def _derail(state: GameState, area: Container[Milepost | None], events: list[Event]) -> None:
    for seat, player in enumerate(state.position.players):
        if player.at in area:
            player.turns_to_lose += 1
            events.append(Derailed(seat))
