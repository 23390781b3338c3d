"""Translates the server's states into views and events. An action that is legal in such a view is accepted there."""

from collections import Counter
from collections.abc import Iterator

from crayonrails import events
from crayonrails.boardfile import Card, Demand, Tax
from crayonrails.eurorails import messages
from crayonrails.eurorails.mapping import BoardMapping
from crayonrails.eurorails.messages import ServerState, UiEvent
from crayonrails.position import ActiveEvent, Player, Position, Turn
from crayonrails.rules import HAND_SIZE
from crayonrails.track import Track
from crayonrails.view import View


def decode_view(mapping: BoardMapping, state: ServerState, seat: int, round_number: int, acted: bool) -> View:
    """Raises `LookupError`, `ValueError` or `BadInput` if the state does not fit the board."""
    board = mapping.board
    seats = {player.color: index for index, player in enumerate(state.players)}
    players = [_player(mapping, state, index, is_own=index == seat) for index in range(len(state.players))]
    chips = dict(board.file.chips)
    for good, count in Counter(good for player in players for good in player.loads).items():
        chips[good] = max(chips[good] - count, 0)

    opening = round_number <= board.rules.opening_rounds
    turn = Turn(
        state.current_player_index,
        steps_left=state.players[state.current_player_index].movement if state.phase == "operate" else 0,
        acted=acted,
        rent_paid=tuple(seats[color] for color in state.trackage_rights_paid_this_turn),
        building=state.building_this_turn > 0 or not (opening or state.phase == "operate"),
        spent=state.building_this_turn,
        major_exits=state.major_cities_this_turn,
        # The game's page offers no upgrade in the opening. It offers no discard either, so `cards_left` is 0 below.
        train_changed=opening,
    )
    position = Position(
        round_number,
        turn,
        players,
        chips,
        state.game_settings.win_cash_threshold,
        cards_left=0 if opening else state.demand_card_deck,
        active_events=tuple(
            ActiveEvent(card, range(len(players))[event.drawing_player_index], 2 - event.drawing_player_turn_ended)
            for event in state.active_events
            for card in mapping.events(event.card.title)
        ),
    )
    view = View(board, position, _track(mapping, state, seats), seat)
    # A step into bad weather costs two on the server, so a move at half rate is always accepted.
    view.apply_weather()
    for earlier in range(turn.seat):
        players[earlier].goal_met = server_counts_goal(view, earlier, position.cash_to_win)
    return view


def _player(mapping: BoardMapping, state: ServerState, seat: int, is_own: bool) -> Player:
    player = state.players[seat]
    return Player(
        player.cash,
        mapping.board.trains[player.train_type].name,
        tuple(_card(mapping, card.demands) for card in player.demand_cards if is_own and card.demands),
        at=None if player.train_location is None else mapping.mileposts[player.train_location],
        loads=player.loads,
        debt=player.debt_remaining,
        turns_to_lose=state.derailed_players.get(str(seat), 0),
    )


def _card(mapping: BoardMapping, demands: tuple[messages.ServerDemand, ...]) -> Card:
    first, second, third = (Demand(demand.good, demand.to, demand.payout) for demand in demands)
    (card,) = mapping.board.checked_deck([(first, second, third)])
    assert not isinstance(card, int)
    return card


def _track(mapping: BoardMapping, state: ServerState, seats: dict[str, int]) -> Track:
    board, track = mapping.board, Track(len(state.players))
    for section in state.tracks:
        start, end = mapping.mileposts[section.start], mapping.mileposts[section.to]
        track.record(events.Built(seats[section.color], board.links[start][end].edge, 0))
    for key, owners in state.ferry_ownership.items():
        start, end = (mapping.mileposts[int(number)] for number in key.split("|"))
        for color in owners:
            track.record(events.FerryBuilt(seats[color], board.ferry_links[start][end].edge, 0))
    return track


def events_between(mapping: BoardMapping, before: View, after: View, ui_event: UiEvent) -> Iterator[events.Event]:
    """The events about cards that lead from one view to the next. Track and trains show only in the views."""
    was, now, actor = before.position, after.position, before.position.turn.seat
    delivered = ui_event.type == "delivery"
    if delivered:
        demand = Demand(ui_event.delivery_good, ui_event.delivery_to, ui_event.delivery_payout)
        yield events.Delivered(actor, demand, ui_event.delivery_repayment)
    hidden_cards = 0 if actor == after.seat or not ui_event.drawn_by else 1 if delivered else HAND_SIZE
    yield from (events.Discarded(after.seat, card) for card in before.hand if card not in after.hand)
    yield from [events.Discarded(actor, None)] * hidden_cards
    if now.cards_left > was.cards_left and not before.in_opening:
        yield events.Reshuffled()

    drawn = [mapping.events(card.title)[0] for card in ui_event.drawn_events]
    yield from (events.EventDrawn(actor, card) for card in drawn)
    taxed = any(isinstance(after.board.file.events[card], Tax) for card in drawn)
    for seat, (old, new) in enumerate(zip(was.players, now.players, strict=True)):
        earned = (ui_event.delivery_payout - ui_event.delivery_repayment) * (seat == actor)
        if taxed and (amount := old.cash + earned - new.cash) > 0:
            yield events.Taxed(seat, amount)
        if new.turns_to_lose > old.turns_to_lose:
            yield events.Derailed(seat)

    yield from (events.Drew(after.seat, card) for card in after.hand if card not in before.hand)
    yield from [events.Drew(actor, None)] * hidden_cards
    lasting = {event.card for event in now.active_events}
    yield from (events.EventEnded(event.card) for event in was.active_events if event.card not in lasting)
    if now.cash_to_win > was.cash_to_win:
        yield events.GoalRaised(now.cash_to_win)


def server_counts_goal(view: View, seat: int, cash_to_win: int) -> bool:
    """The server's test of the goal. Unlike R43, it counts majors that the track touches but does not join."""
    touched = view.board.major_mileposts & view.track.sections_at[seat].keys()
    return view.position.players[seat].cash >= cash_to_win and len(touched) >= view.board.rules.majors_to_win
