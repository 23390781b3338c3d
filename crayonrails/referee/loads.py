"""Picking up, dropping and delivering (R19–R22)."""

from crayonrails.actions import Deliver, Drop, PickUp
from crayonrails.boardfile import City
from crayonrails.errors import Refusal
from crayonrails.events import Delivered, Dropped, Event, PickedUp
from crayonrails.referee.cards import discard_cards, fill_hands
from crayonrails.referee.movement import operating_milepost
from crayonrails.referee.state import GameState
from crayonrails.referee.turns import pass_turn, unload


def pick_up(state: GameState, action: PickUp) -> list[Event]:
    city = _city_not_on_strike(state, "R19")
    position, player, good = state.position, state.player, action.good
    if good not in city.goods:
        raise Refusal("R19", "not_produced", f"{city.name} does not produce {good}")
    if len(player.loads) >= state.board.trains[player.train].loads:
        raise Refusal("R19", "train_full", f"the {player.train} has no room for another load")
    if not position.chips[good]:
        raise Refusal("R19", "no_chip", f"every chip of {good} is on a train")
    position.chips[good] -= 1
    player.loads += (good,)
    return [PickedUp(position.turn.seat, good)]


def drop(state: GameState, action: Drop) -> list[Event]:
    _city(state, "R20")
    unload(state, action.good, "R20")
    return [Dropped(state.position.turn.seat, action.good)]


def deliver(state: GameState, action: Deliver) -> list[Event]:
    city = _city_not_on_strike(state, "R21")
    seat, player = state.position.turn.seat, state.player
    if action.card >= len(player.hand):
        raise Refusal("R21", "no_such_card", f"the hand has no card {action.card}")
    card = player.hand[action.card]
    demand = card[action.demand]
    if demand.city != city.name:
        raise Refusal("R21", "wrong_city", f"that demand is for {demand.city}, and the train is in {city.name}")
    unload(state, demand.good, "R21")
    repaid = min(player.debt, demand.payout)
    player.debt -= repaid
    player.cash += demand.payout - repaid
    player.hand = player.hand[: action.card] + player.hand[action.card + 1 :]
    events: list[Event] = [Delivered(seat, demand, repaid)]
    discard_cards(state, [card], events)
    turns_to_lose = player.turns_to_lose
    fill_hands(state, [seat], events)
    # R38: a drawer who is derailed loses the rest of this turn too.
    return pass_turn(state, events) if player.turns_to_lose > turns_to_lose else events


def _city(state: GameState, rule: str) -> City:
    city = state.board.city_at.get(operating_milepost(state))
    if city is None:
        raise Refusal(rule, "not_in_city", "the train is not in a city")
    return city


def _city_not_on_strike(state: GameState, rule: str) -> City:
    city = _city(state, rule)
    if city.name in state.hazards.struck_cities:
        raise Refusal("R37", "strike", f"a strike stops loading and delivering in {city.name}")
    return city
