"""Each rule in which the server differs, with a scripted bot and no socket."""

import pytest

from crayonrails import Bot
from crayonrails.actions import Build, Cross, Deliver, Discard, EndTurn, Move, PickUp, Place, Upgrade
from crayonrails.errors import CrayonError
from crayonrails.eurorails.adapter import BotAdapter
from crayonrails.eurorails.messages import ServerState, StateUpdate, decode
from crayonrails.eurorails.mirror import GameMirror
from crayonrails.events import Delivered, Discarded, Drew, EventDrawn, Taxed
from crayonrails.local import Driver
from tests.eurorails.standin_game import BOARD, EAST_PORT, EVENTS, ID, SETTINGS, WEST_PORT, StandInGame, wire_card
from tests.staging import ALPHA, BETA, GAMMA, HAMLET, MIDWAY, card, line


class Scripted(Bot):
    def __init__(self):
        self.script, self.views = [], []

    def act(self, view):
        self.views.append(view)
        return self.script.pop(0)


class Stage:
    """Red, the bot, is on turn after the opening."""

    def __init__(self, red=(), blue=(), at=None, opening=False, settings=SETTINGS, **player):
        self.game = StandInGame([{"id": color, "name": color, "color": color} for color in ("red", "blue")], settings)
        self.bot, self.me = Scripted(), self.game.player
        self.mirror = GameMirror(BOARD, decode(self.game.state_for("red"), ServerState), "red")
        self.adapter = BotAdapter(self.mirror, Driver(self.bot))
        for _ in range(0 if opening else 4):
            self.send({"type": "endTurn"})
        self.game.lay("red", red)
        self.game.lay("blue", blue)
        self.me.update(player, trainLocation=ID.get(at))

    def send(self, message):
        self.broadcast(self.game.act(message))

    def broadcast(self, ui_event):
        self.mirror.observe(decode({"state": self.game.state_for("red"), "uiEvent": ui_event}, StateUpdate))

    def view(self):
        self.broadcast({})
        return self.mirror.view

    def play(self, *actions):
        """Returns the types of the messages sent. The stand-in raises for any that it refuses."""
        self.broadcast({})
        self.bot.script, sent = list(actions), []
        while self.bot.script:
            for message in self.adapter.next_messages():
                self.send(message)
                sent.append(message["type"])
        if self.game.seat == 1:
            self.send({"type": "endTurn"})
        return sent


def at_the_ferry(**options):
    stage = Stage(red=line(ALPHA, WEST_PORT), at=ALPHA, **options)
    stage.game.ferry_owners.append("red")
    return stage


def test_track_is_paid_for_at_its_true_price_after_operating():
    stage = Stage()
    assert stage.play(Build(line(ALPHA, MIDWAY)), EndTurn()) == ["endOperatePhase", "commitBuild", "endTurn"]
    assert stage.me["cash"] == 50 - (4 + 2 + 3)


def test_the_server_keeps_no_way_open_for_a_rival_whatever_the_imported_board_says():
    assert (BOARD.rules.right_of_access, Stage().view().board.rules.right_of_access) == ("path", "section")


def test_an_illegal_action_is_counted_and_never_sent():
    stage = Stage()
    assert stage.play(Build(line(MIDWAY, HAMLET)), EndTurn()) == ["endOperatePhase", "endTurn"]
    assert (stage.adapter.refused_actions, stage.bot.views[-1].refusal.code) == (1, "unconnected")


@pytest.mark.parametrize("movement", [6, 9])
def test_a_ferry_takes_as_many_turns_as_under_the_referee(movement):
    stage = at_the_ferry(movement=movement)
    stage.play(Move(line(ALPHA, WEST_PORT)), Build(line(ALPHA, (2, 3))), EndTurn(), Cross(EAST_PORT))
    view = stage.view()
    assert (view.position.round, view.me.at, view.position.turn.steps_left) == (4, EAST_PORT, 4)
    assert stage.adapter.refused_actions == 0


def test_a_train_that_only_stops_at_a_port_stays_ashore():
    stage = at_the_ferry()
    stage.play(Move(line(ALPHA, WEST_PORT)), EndTurn(), Move(line(WEST_PORT, MIDWAY)))
    stage.play(EndTurn(), Cross(EAST_PORT))
    assert (stage.bot.views[-2].me.at, stage.bot.views[-2].refusal.code) == (WEST_PORT, "withdrawn")
    assert stage.view().me.at == EAST_PORT


def test_no_ferry_is_boarded_in_a_gale():
    stage = at_the_ferry()
    stage.game.begin_event("Gale")
    stage.play(Move(line(ALPHA, WEST_PORT)), EndTurn())
    assert stage.view().me.at == WEST_PORT


@pytest.mark.parametrize(("start", "movement"), [(ALPHA, 6), ((4, 2), 4)])
def test_every_move_that_a_view_allows_in_fog_is_accepted(start, movement):
    def foggy():
        stage = Stage(red=line(ALPHA, WEST_PORT), at=start, movement=movement)
        stage.game.begin_event("Fog")
        return stage

    reachable = foggy().view().reachable()
    assert max(reachable) == ((5, 2) if start == ALPHA else (6, 2))
    for path in reachable.values():
        assert foggy().play(Move(path)) == ["commitMove"]


def test_snow_closes_a_city_on_a_mountain():
    stage = Stage(red=line(ALPHA, MIDWAY), at=(6, 2))
    assert MIDWAY in stage.view().reachable()
    stage.game.begin_event("Snow")
    assert MIDWAY not in stage.view().reachable()


def test_the_train_waits_for_its_track_to_reach_its_start():
    stage = Stage(red=line(ALPHA, (4, 2)))
    assert "deployTrain" not in stage.play(Place(MIDWAY), Build(line((4, 2), MIDWAY)), EndTurn())
    assert stage.play(Place(MIDWAY), PickUp("Corn")) == ["deployTrain", "pickupGood"]
    assert stage.adapter.refused_actions == 0


def test_a_bot_that_builds_no_nearer_to_its_start_begins_at_its_nearest_city():
    stage = Stage(red=line(ALPHA, MIDWAY))
    stage.play(Place(BETA), EndTurn())
    stage.play(Place(BETA))
    assert stage.view().me.at == MIDWAY


@pytest.mark.parametrize(("to", "loads", "debt"), [((5, 2), [], 6), (MIDWAY, ["Coal"], 0)])
def test_the_reserve_for_a_rivals_track_is_borrowed_only_when_no_delivery_covers_it(to, loads, debt):
    stage = Stage(blue=line(ALPHA, MIDWAY), at=ALPHA, cash=5, loads=loads, demandCards=[wire_card(card())])
    stage.play(Move(line(ALPHA, to)))
    assert (stage.view().me.at, stage.view().me.debt) == (to, debt)


def test_a_build_that_would_win_with_the_majors_apart_is_left_out():
    stage = Stage(red=line(ALPHA, GAMMA), cash=200)
    stage.play(Build(line(BETA, (13, 2))), Build(line((13, 2), (14, 2))), Build(line(ALPHA, (3, 2))), EndTurn())
    assert (stage.mirror.ending, stage.me["cash"]) == (None, 199)


def test_a_delivery_that_would_win_with_the_majors_apart_waits_for_them():
    hand = [wire_card(card("Wine", "Alpha"))]
    stage = Stage(line(GAMMA, ALPHA, (7, 2)), at=ALPHA, cash=149, loads=["Wine"], demandCards=hand)
    stage.game.lay("red", line(BETA, EAST_PORT))
    stage.game.ferry_owners.append("red")
    assert "deliverGood" not in stage.play(Deliver(0, 0), Build(line((7, 2), WEST_PORT)), EndTurn())
    assert stage.bot.views[-2].position.cash_to_win == 0
    stage.game.deck = [wire_card(card())] * 20
    stage.play(Deliver(0, 0), EndTurn())
    assert stage.mirror.result("bot", 0, False).winner == "red"


def test_the_opening_offers_no_discard_or_upgrade():
    for action in (Discard(), Upgrade("Fast Freight")):
        assert Stage().view().is_legal(action)
        assert not Stage(opening=True).view().is_legal(action)


def test_no_discard_is_offered_that_the_deck_might_not_refill():
    stage = Stage()
    del stage.game.deck[4:]
    assert not stage.view().is_legal(Discard())


def test_the_rooms_settings_become_the_rules():
    view = Stage(settings={"winCashThreshold": 400, "winMajorCitiesRequired": 2, "speedTier": "Fastest"}).view()
    assert (view.position.cash_to_win, view.board.rules.majors_to_win) == (400, 2)
    assert (view.train.speed, view.position.turn.steps_left, view.board.trains["Fast Freight"].speed) == (15, 15, 20)


def test_a_rivals_delivery_is_news_but_its_new_card_is_not():
    stage = Stage(cash=60)
    stage.game.players[1].update(trainLocation=ID[MIDWAY], loads=["Coal"])
    stage.game.players[1]["demandCards"][0] = wire_card(card(payout=30))
    stage.game.deck += [wire_card(card()), {"title": "Tax"}]
    stage.send({"type": "endTurn"})
    stage.mirror.take_events()
    stage.send({"type": "deliverGood", "cardIndex": 0, "demandIndex": 0})
    assert [event for event in stage.mirror.take_events() if hasattr(event, "seat")] == [
        Delivered(1, card(payout=30)[0], 0),
        Discarded(1, None),
        EventDrawn(1, EVENTS["Tax"]),
        Taxed(0, 10),
        Taxed(1, 10),
        Drew(1, None),
    ]
    assert stage.mirror.view.position.players[1].hand == ()
    assert "leak" not in repr(stage.mirror.state)


def test_a_turn_that_the_server_skips_counts():
    stage = Stage()
    stage.game.derailed[1] = 1
    stage.send({"type": "endTurn"})
    assert (stage.mirror.round, stage.mirror.is_own_turn) == (4, True)


@pytest.mark.parametrize(
    "oddity",
    [
        lambda game: game.tracks.append({"from": 0, "to": 99, "color": "red"}),
        lambda game: game.player.update(trainLocation=5000),
        lambda game: game.player.update(demandCards=[wire_card(card(city="Atlantis"))]),
        lambda game: game.begin_event("Meteor"),
    ],
)
def test_a_game_on_another_board_is_one_clear_error(oddity):
    stage = Stage()
    oddity(stage.game)
    with pytest.raises(CrayonError, match="does not fit the board"):
        stage.view()
