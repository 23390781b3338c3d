"""The order of turns, the actions that take a whole turn, and the end of the game (R7–R9, R38, R43–R46)."""

from collections.abc import Sequence

from crayonrails.actions import Discard, EndTurn, LoseLoad, Resign
from crayonrails.errors import Refusal
from crayonrails.events import Ending, Event, EventEnded, GameOver, GoalMet, GoalRaised, LoadLost, Resigned, TurnBegan
from crayonrails.position import ActiveEvent, Turn
from crayonrails.referee.cards import discard_cards, fill_hands
from crayonrails.referee.state import GameState
from crayonrails.rules import TIE_RAISE


def end_turn(state: GameState, action: EndTurn) -> list[Event]:
    player = state.player
    if state.position.turn.lost and player.loads:
        return lose_load(state, LoseLoad(player.loads[-1]))
    return pass_turn(state, [])


def lose_load(state: GameState, action: LoseLoad) -> list[Event]:
    if not state.position.turn.lost:
        raise Refusal("R38", "not_derailed", "a load is lost only in a turn lost to a derailment")
    unload(state, action.good, "R38")
    return pass_turn(state, [LoadLost(state.position.turn.seat, action.good)])


def unload(state: GameState, good: str, rule: str) -> None:
    """Returns a load's chip to the supply. This can raise `Refusal`, so call it before any other change."""
    player = state.player
    if good not in player.loads:
        raise Refusal(rule, "not_aboard", f"the train carries no {good}")
    # The last of several equal loads is removed, which keeps the order that R38's default relies on.
    index = len(player.loads) - 1 - player.loads[::-1].index(good)
    player.loads = player.loads[:index] + player.loads[index + 1 :]
    state.position.chips[good] += 1


def discard(state: GameState, action: Discard) -> list[Event]:
    position, player = state.position, state.player
    if position.turn.acted:
        raise Refusal("R9", "already_acted", "discarding takes the whole turn, and this one has begun")
    if not state.board.rules.allows_discard(position.cards_left):
        raise Refusal("R53", "deck_low", f"no hand is discarded with only {position.cards_left} cards left")
    events: list[Event] = []
    discard_cards(state, player.hand, events)
    player.hand = ()
    fill_hands(state, [position.turn.seat], events)
    return pass_turn(state, events)


def resign(state: GameState, action: Resign) -> list[Event]:
    position, player = state.position, state.player
    events: list[Event] = [Resigned(position.turn.seat)]
    for good in player.loads:
        position.chips[good] += 1
    discard_cards(state, player.hand, events)
    player.hand, player.loads, player.at, player.came_from = (), (), None, None
    player.resigned, player.goal_met = True, False
    return pass_turn(state, events)


def begin_turn(state: GameState, seat: int, events: list[Event]) -> list[Event]:
    position = state.position
    player = position.players[seat]
    lost = player.turns_to_lose > 0
    player.turns_to_lose -= lost
    speed = 0 if lost or state.in_opening else state.board.trains[player.train].speed
    position.turn = Turn(seat, speed, lost, may_cross=player.at is not None)
    state.apply_weather()
    events.append(TurnBegan(seat, position.round))
    return events


def pass_turn(state: GameState, events: list[Event]) -> list[Event]:
    position, rules = state.position, state.board.rules
    seat = position.turn.seat
    if position.active_events:
        _age_events(state, events)
    if _meets_goal(state):
        state.player.goal_met = True
        events.append(GoalMet(seat))

    playing = [index for index, player in enumerate(position.players) if not player.resigned]
    if not playing:
        return _finish(state, None, "abandoned", events)
    if len(playing) == 1 and len(position.players) > 1:
        return _finish(state, playing[0], "last_player", events)
    if rules.sudden_death and position.deck_ran_out and (richest := _richest(state, playing)) is not None:
        return _finish(state, richest, "sudden_death", events)

    direction = _direction(state)
    for other in playing[::direction]:
        if (other - seat) * direction > 0:
            return begin_turn(state, other, events)
    return _end_round(state, playing, events)


def _direction(state: GameState) -> int:
    return -1 if state.position.round == 2 and state.board.rules.snake_opening else 1


def _end_round(state: GameState, playing: list[int], events: list[Event]) -> list[Event]:
    position = state.position
    if contenders := [seat for seat in playing if position.players[seat].goal_met]:
        if (richest := _richest(state, contenders)) is not None:
            return _finish(state, richest, "goal", events)
        position.cash_to_win += TIE_RAISE
        for player in position.players:
            player.goal_met = False
        events.append(GoalRaised(position.cash_to_win))
    if position.round >= state.board.rules.turn_limit:
        return _finish(state, None, "turn_limit", events)
    position.round += 1
    return begin_turn(state, playing[:: _direction(state)][0], events)


def _meets_goal(state: GameState) -> bool:
    player, needed = state.player, state.board.rules.majors_to_win
    if player.cash < state.position.cash_to_win or player.debt or player.resigned:
        return False
    return len(state.track.joined_majors(state.board, state.position.turn.seat)) >= needed


def _richest(state: GameState, seats: Sequence[int]) -> int | None:
    """The seat with the most cash less debt, or None if there is a tie."""
    worth = [state.position.players[seat].cash - state.position.players[seat].debt for seat in seats]
    most = max(worth)
    return seats[worth.index(most)] if worth.count(most) == 1 else None


def _age_events(state: GameState, events: list[Event]) -> None:
    position = state.position
    still_active = []
    for event in position.active_events:
        if event.seat != position.turn.seat:
            still_active.append(event)
        elif event.turns_left > 1 and not state.player.resigned:
            still_active.append(ActiveEvent(event.card, event.seat, event.turns_left - 1))
        else:
            events.append(EventEnded(event.card))
            if state.deck is not None:
                state.deck.discards.append(event.card)
    position.active_events = tuple(still_active)


def _finish(state: GameState, winner: int | None, ending: Ending, events: list[Event]) -> list[Event]:
    state.position.winner = winner
    state.position.ending = ending
    events.append(GameOver(winner, ending))
    return events
