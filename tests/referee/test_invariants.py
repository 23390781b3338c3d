"""Random games on a crowded board, with every kind of event card, under each option."""

import io
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from crayonrails import actions, events
from crayonrails.boardfile import (
    Area,
    Derailment,
    DockStrike,
    Ferry,
    Flood,
    Fog,
    InlandStrike,
    RailStrike,
    Snow,
    Storm,
    Tax,
)
from crayonrails.errors import Refusal
from crayonrails.log import Seat, parse_log
from crayonrails.match import Match
from crayonrails.narration import describe_turns
from crayonrails.replay import Replay
from crayonrails.track import Track
from crayonrails.view import View
from tests.staging import CITIES, COLUMNS, ROWS, card, line, river, snapshot, terrain, tiny_board

MANUAL = Path(__file__).parents[2] / "docs" / "rules.md"
COAST = Area(1, coast=((0, 2), (4, 4)))
PARTS = {
    "terrain": terrain({(4, 2): "^", (4, 8): "A", (3, 3): "^", (0, 0): " "}),
    "crossings": (river("Long", 3),),
    "ferries": (Ferry("Packet", ((3, 2), (11, 2)), 2), Ferry("Coaster", ((3, 8), (4, 4)), 3)),
    # Each major takes its own product too, so that random players deliver often.
    "cards": tuple(card(city.goods[0], city.name, payout) for city in CITIES[:3] for payout in range(5, 45, 4)),
    "events": (
        DockStrike("Dock strike", COAST),
        InlandStrike("Inland strike", COAST),
        RailStrike("Rail strike"),
        Derailment("Wreck", Area(2, ("Alpha", "Gamma"))),
        Snow("Snow", Area(3, ("Alpha",)), ("mountain", "alpine")),
        Fog("Fog", Area(2, ("Beta",))),
        Storm("Storm", COAST, derails=True),
        Flood("Flood", "Long"),
        Tax("Tax"),
    ),
}
OPTIONS = [
    {},
    {"events": False, "open_hands": False, "city_limits": False, "reverse_anywhere": True, "ferry_rental": False},
    {"cash_to_win": 60, "majors_to_win": 1, "half_rate_rounding": "down", "ferry_step": True, "snake_opening": False},
    {"fast_game": True},
    {"borrowing": True, "start_cash": 6},
    {"backtracking": True},
    {"sudden_death": True},
    {"honeymoon": True},
]

mileposts = st.tuples(st.integers(0, COLUMNS), st.integers(0, ROWS))
goods = st.sampled_from(["Coal", "Wine", "Fish", "Gold"])
indexes = st.integers(0, 2)
other_actions = st.one_of(
    st.builds(actions.Place, mileposts),
    st.builds(actions.Cross, st.sampled_from([(3, 2), (11, 2), (3, 8), (4, 4)]), st.booleans()),
    st.builds(actions.BuildFerry, st.just((3, 2)), st.just((11, 2)) | mileposts, st.booleans()),
    st.builds(actions.Deliver, indexes, indexes),
    st.builds(actions.Upgrade, st.sampled_from(["Fast Freight", "Heavy Freight", "Superfreight", "Rocket"])),
    st.builds(actions.Backtrack, st.booleans()),
    *(st.builds(kind, goods) for kind in (actions.PickUp, actions.Drop, actions.LoseLoad)),
    st.sampled_from([actions.Discard(), actions.EndTurn(), actions.Resign()]),
)


def cash_changes(event):
    match event:
        case events.Built() | events.FerryBuilt() | events.Upgraded():
            return {event.seat: -event.price}
        case events.RentPaid(seat, owner, amount):
            return {seat: -amount, owner: amount}
        case events.Delivered(seat, demand, repaid):
            return {seat: demand.payout - repaid}
        case events.Borrowed(seat, amount):
            return {seat: amount}
        case events.Taxed(seat, amount):
            return {seat: -amount}
    return {}


class RandomGame(RuleBasedStateMachine):
    def __init__(self, board, seen):
        super().__init__()
        self.board, self.seen, self.game = board, seen, None

    @initialize(players=st.integers(1, 6), seed=st.integers(0, 10**6))
    def deal(self, players, seed):
        players = 2 if self.board.rules.honeymoon else players
        self.log = io.StringIO()
        self.match = Match.begin(self.board, [Seat(f"p{seat}", "test") for seat in range(players)], seed, log=self.log)
        self.game = self.match.game
        self.rng = random.Random(seed)
        self.history = list(self.game.deal)
        self.chips = Counter(self.game.position.chips)
        self.cash = Counter(dict.fromkeys(range(players), self.board.rules.start_cash))

    def submit(self, action, seat=None):
        """Whether the action was taken."""
        before = snapshot(self.game)
        try:
            happened = self.match.submit(self.game.position.turn.seat if seat is None else seat, action)
        except Refusal as refusal:
            assert snapshot(self.game) == before
            assert re.search(rf"\| `{refusal.code}` \|[^|]*\b{refusal.rule}\b", MANUAL.read_text(encoding="utf-8"))
            return False
        self.history += happened
        self.seen.update(map(type, happened))
        for event in happened:
            self.cash.update(cash_changes(event))
        return True

    @precondition(lambda self: not self.game.position.ending)
    @rule()
    def play_legal_actions(self):
        game = self.game
        for _ in range(15):
            view = View(self.board, game.position.copy(), game.track, game.position.turn.seat)
            by_kind = {}
            for action in view.legal_actions():
                by_kind.setdefault(type(action), []).append(action)
            if by_kind:
                kinds = list(by_kind)
                weights = [{actions.Discard: 0.3, actions.Drop: 0.3, actions.Deliver: 9}.get(kind, 1) for kind in kinds]
                assert self.submit(self.rng.choice(by_kind[self.rng.choices(kinds, weights)[0]]))

    @rule(kind=st.sampled_from([actions.Move, actions.Build]), end=mileposts, borrow=st.booleans())
    def try_a_path(self, kind, end, borrow):
        start = self.game.player.at or (3, 8)
        if end != start and all(min(at) >= 0 for at in line(start, end)):
            self.submit(kind(line(start, end), borrow and self.board.rules.borrowing))

    @rule(action=other_actions, in_turn=st.booleans())
    def try_any_action(self, action, in_turn):
        self.submit(action, None if in_turn else 0)

    @invariant()
    def cash_follows_from_the_events(self):
        for seat, player in enumerate(self.game.position.players):
            assert player.cash == self.cash[seat] >= 0
            assert 0 <= player.debt <= 40

    @invariant()
    def every_chip_is_free_or_on_a_train_with_room(self):
        position = self.game.position
        aboard = Counter(good for player in position.players for good in player.loads)
        assert Counter(position.chips) + aboard == self.chips
        assert min(position.chips.values()) >= 0
        assert all(len(player.loads) <= self.board.trains[player.train].loads for player in position.players)

    @invariant()
    def every_card_is_in_one_place(self):
        position, deck, rules = self.game.position, self.game.deck, self.board.rules
        held = [held for player in position.players for held in player.hand]
        in_force = [event.card for event in position.active_events]
        gone = [event.card for event in self.history if isinstance(event, events.EventSetAside) and rules.fast_game]
        every_card = [*self.board.file.cards, *range(len(self.board.file.events) if rules.events else 0)]
        assert Counter(deck.pile + deck.discards + held + in_force + gone) == Counter(every_card)
        assert all(len(player.hand) == (0 if player.resigned else 3) for player in position.players)
        assert position.cards_left == len(deck.pile)

    @invariant()
    def a_section_has_one_owner_and_follows_from_the_events(self):
        track = Track(len(self.game.position.players))
        for event in self.history:
            before = len(track.owner)
            track.record(event)
            if isinstance(event, events.Built):
                assert len(track.owner) == before + len(event.path) - 1
        assert (track.owner, track.sections_at) == (self.game.track.owner, self.game.track.sections_at)
        assert all(len(owners) == len(set(owners)) <= 2 for owners in self.game.track.ferry_owners.values())

    @invariant()
    def the_turn_keeps_its_limits(self):
        turn = self.game.position.turn
        assert turn.steps_left >= 0
        assert turn.spent <= 20
        assert turn.major_exits <= 2

    def teardown(self):
        """Replay equals play."""
        if self.game is None:
            return
        replay = Replay(parse_log(self.log.getvalue().encode()))
        replay.check_header()
        again = replay.match.game
        list(describe_turns(again, [seat.name for seat in self.match.seats], replay.steps()))
        assert (again.position, again.track.owner) == (self.game.position, self.game.track.owner)
        assert replay.match.result() == self.match.result()


@pytest.mark.parametrize("rules", OPTIONS, ids=lambda rules: next(iter(rules), "printed"))
def test_the_invariants_hold_in_random_games(rules):
    board, seen = tiny_board(rules=rules, **PARTS), set()
    quick = settings(
        max_examples=8,
        stateful_step_count=25,
        deadline=None,
        derandomize=True,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: RandomGame(board, seen), settings=quick)
    assert {events.Built, events.Moved, events.Delivered} <= seen
