"""A game under the rules of a Eurorails server and of its page, written apart from the referee.

row 2   Alpha (2, 2), major    Midway (7, 2), a mountain    (8, 2) ~ ferry ~ (11, 2)    Beta (12, 2), major
row 6                          Hamlet (7, 6)
row 8   Gamma (2, 8), major
"""

import json
import random
from itertools import pairwise

from crayonrails.board import Board
from crayonrails.boardfile import Area, BoardFile, Crossing, Demand, Derailment, Ferry, Flood, Fog, Snow, Storm, Tax
from crayonrails.eurorails import BOARD_NAME, BOARD_RULES
from tests.staging import CITIES, MIDWAY, ROWS, terrain

WEST_PORT, EAST_PORT = (8, 2), (11, 2)
SPEEDS = {"Standard": (9, 12), "Faster": (12, 16), "Fastest": (15, 20)}
FAST_TRAINS = ("Fast Freight", "Superfreight")
SETTINGS = {"winCashThreshold": 150, "winMajorCitiesRequired": 3, "speedTier": "Standard"}

_HAULS = [(source.goods[0], city.name) for source in CITIES for city in CITIES if city is not source]
BOARD_FILE = BoardFile(
    format=1,
    name=BOARD_NAME,
    rules=BOARD_RULES,
    terrain=terrain({(col, row): " " for col in (9, 10) for row in range(ROWS)} | {MIDWAY: "^"}),
    cities=CITIES,
    chips={city.goods[0]: 3 for city in CITIES},
    crossings=(Crossing("Brook", "river", 2, (((4, 2), (5, 2)),)),),
    ferries=(Ferry("Sound", (WEST_PORT, EAST_PORT), 4),),
    cards=tuple(
        tuple(Demand(*haul, 10 + n % 7 + 4 * k) for k, haul in enumerate(random.Random(n).sample(_HAULS, 3)))
        for n in range(60)
    ),
    events=(
        Fog("Fog", Area(1, coast=((5, 2), (12, 2)))),
        Snow("Snow", Area(1, ("Midway",)), ("mountain",)),
        Storm("Gale", Area(0, coast=(WEST_PORT,))),
        Tax("Tax"),
        Derailment("Derailment", Area(2, ("Alpha",))),
        Flood("Flood", "Brook"),
    ),
)
BOARD = Board(BOARD_FILE)
PLACES = list(BOARD.terrain)
ID = {at: number for number, at in enumerate(PLACES)}
EVENTS = {card.name: index for index, card in enumerate(BOARD_FILE.events)}
FERRY = f"{ID[WEST_PORT]}|{ID[EAST_PORT]}"


class Refused(Exception):
    pass


def require(condition, reason):
    if not condition:
        raise Refused(reason)


def wire_card(card):
    return {"demands": [{"good": demand.good, "to": demand.city, "payout": demand.payout} for demand in card]}


class StandInGame:
    def __init__(self, members, settings=SETTINGS, seed=1):
        self.deck = [wire_card(card) for card in BOARD_FILE.cards]
        self.players = [
            member
            | {"cash": 50, "trainType": "Freight", "trainLocation": None, "movement": 0, "loads": []}
            | {"demandCards": [self.deck.pop() for _ in range(3)], "ferryState": None, "debtRemaining": 0}
            for member in members
        ]
        self.deck += [{"title": name} for name in EVENTS]
        random.Random(seed).shuffle(self.deck)
        self.settings = dict(settings)
        self.seat, self.turn, self.phase, self.spent = 0, 1, "initialBuilding", 0
        self.tracks, self.ferry_owners, self.active, self.paid, self.derailed = [], [], [], {}, {}
        self.qualified = []
        self.accepted = []
        self.log = []

    @property
    def player(self):
        return self.players[self.seat]

    def state_for(self, token):
        hidden = {"demandCards": [{"hidden": True}] * 3, "aiState": {"plan": "a leak"}}
        state = {
            "players": [player if player["id"] == token else player | hidden for player in self.players],
            "currentPlayerIndex": self.seat,
            "turn": self.turn,
            "phase": self.phase,
            "tracks": self.tracks,
            "ferryOwnership": {FERRY: self.ferry_owners} if self.ferry_owners else {},
            "demandCardDeck": len(self.deck),
            "buildingThisTurn": self.spent,
            "majorCitiesThisTurn": 0,
            "trackageRightsPaidThisTurn": self.paid,
            "activeEvents": self.active,
            "derailedPlayers": self.derailed,
            "gameSettings": self.settings,
            "gameLog": self.log,
        }
        return json.loads(json.dumps(state))

    def act(self, message):
        """Returns the `uiEvent`."""
        fields = {key: value for key, value in message.items() if key != "type"}
        ui_event = getattr(self, message["type"])(**fields) or {"type": "action"}
        self.accepted.append(message)
        return ui_event

    def lay(self, color, path):
        self.tracks += [{"from": ID[a], "to": ID[b], "color": color} for a, b in pairwise(path)]

    def begin_event(self, title):
        self.active.append({"card": {"title": title}, "drawingPlayerIndex": self.seat, "drawingPlayerTurnEnded": False})

    def deployTrain(self, milepostId):
        require(self.phase == "operate" and self.player["trainLocation"] is None, "not now")
        require(milepostId in self._touched() and PLACES[milepostId] in BOARD.city_at, "no track at that city")
        self.player["trainLocation"] = milepostId

    def commitMove(self, path):
        player = self.player
        require(self.phase == "operate" and player["movement"] > 0 and path[0] == player["trainLocation"], "stuck")
        boards = {PLACES[path[-2]], PLACES[path[-1]]} == {WEST_PORT, EAST_PORT}
        require(not boards or (player["color"] in self.ferry_owners and not self._area("Gale")), "no ferry")
        run = path[: len(path) - boards]
        owners = {self._owner(*ends) for ends in pairwise(run)}
        require(None not in owners, "no track")
        require(ID[MIDWAY] not in run[1:] or not self._area("Snow"), "snowed in")
        steps = sum(1 + (at in self._area("Fog", "Snow", "Gale")) for at in run[1:])
        require(steps <= player["movement"], "too far")
        rivals = owners - {player["color"]}
        owed = [rival for rival in self.players if rival["color"] in rivals - self.paid.keys()]
        cash = player["cash"] - 4 * len(owed)
        require(cash >= 0 and (not rivals or run[-1] in self._touched() or cash + self._due(run) >= 4), "stranded")
        for rival in owed:
            rival["cash"] += 4
            self.paid[rival["color"]] = True
        player.update(cash=cash, trainLocation=run[-1], movement=player["movement"] - steps)
        if boards:
            player.update(movement=0, ferryState={"destPortId": path[-1]})

    def borrow(self, amount):
        self.player["cash"] += amount
        self.player["debtRemaining"] += 2 * amount

    def pickupGood(self, good):
        require(good in self._city().goods, "not produced here")
        self.player["loads"].append(good)

    def dropGood(self, loadIndex):
        del self.player["loads"][loadIndex]

    def deliverGood(self, cardIndex, demandIndex):
        player = self.player
        demand = player["demandCards"][cardIndex]["demands"][demandIndex]
        require(demand["to"] == self._city().name and demand["good"] in player["loads"], "nothing to deliver")
        player["loads"].remove(demand["good"])
        repaid = min(10, player["debtRemaining"])
        player["cash"] += demand["payout"] - repaid
        player["debtRemaining"] -= repaid
        self.deck.insert(0, player["demandCards"].pop(cardIndex))
        told = {"deliveryGood": demand["good"], "deliveryTo": demand["to"], "deliveryPayout": demand["payout"]}
        drawn = self._draw()
        return told | drawn | {"type": "delivery", "deliveryRepayment": repaid, "newCard": player["demandCards"][-1]}

    def discardHand(self):
        require(self.phase == "operate", "no discard now")
        self.deck[:0], self.player["demandCards"] = self.player["demandCards"], []
        return self._draw() | self.endTurn()

    def endOperatePhase(self):
        require(self.phase == "operate", "not operating")
        self.phase = "build"

    def commitBuild(self, buildPath, buildCost):
        path = [PLACES[number] for number in buildPath]
        require(buildPath[0] in self._touched() or path[0] in BOARD.major_mileposts, "unconnected")
        require(self._area("Fog", "Gale").isdisjoint(buildPath), "weather")
        is_ferry = set(path) == {WEST_PORT, EAST_PORT}
        require(buildCost == (4 if is_ferry else sum(BOARD.links[a][b].price for a, b in pairwise(path))), "price")
        require(not any(self._owner(*ends) for ends in pairwise(buildPath)), "taken")
        self._spend(buildCost)
        if is_ferry:
            self.ferry_owners.append(self.player["color"])
        else:
            self.lay(self.player["color"], path)

    def upgradeTo(self, trainType):
        require(self.phase == "build", "no upgrade now")
        self._spend(20)
        self.player["trainType"] = trainType

    def endTurn(self):
        majors = {PLACES[number] for number in self._touched()} & BOARD.major_mileposts
        cash, needed = self.settings["winCashThreshold"], self.settings["winMajorCitiesRequired"]
        if self.player["cash"] >= cash and len(majors) >= needed:
            self.qualified.append(self.player)
        own = [event for event in self.active if event["drawingPlayerIndex"] == self.seat]
        self.active = [event for event in self.active if event not in own or not event["drawingPlayerTurnEnded"]]
        for event in own:
            event["drawingPlayerTurnEnded"] = True
        self.seat, self.spent, self.paid = (self.seat + 1) % len(self.players), 0, {}
        if self.qualified and self.seat == 0:
            winner = max(self.qualified, key=lambda player: player["cash"])
            richest = f"Multiple players met victory conditions. {winner['name']} wins with ECU {winner['cash']}M!"
            self.log.append(richest if len(self.qualified) > 1 else f"{winner['name']} wins the game!")
            return {"type": "gameOver", "winner": winner["name"]}
        if self.derailed.pop(self.seat, 0):
            return self.endTurn()
        self.turn += 1
        if self.turn > 2 * len(self.players):
            player = self.player
            self.phase = "operate"
            player["movement"] = SPEEDS[self.settings["speedTier"]][player["trainType"] in FAST_TRAINS]
            if ferry := player["ferryState"]:
                player.update(trainLocation=ferry["destPortId"], ferryState=None, movement=player["movement"] // 2)
        return {"type": "turnChanged"}

    def _draw(self):
        events = []
        while len(self.player["demandCards"]) < 3:
            card = self.deck.pop()
            (events if "title" in card else self.player["demandCards"]).append(card)
        for event in events:
            self._suffer(event["title"])
        return {"drawnEvents": events, "drawnBy": {"color": self.player["color"]}}

    def _suffer(self, title):
        if title == "Flood":
            self.tracks = [one for one in self.tracks if {one["from"], one["to"]} != {ID[4, 2], ID[5, 2]}]
        elif title not in ("Tax", "Derailment"):
            self.begin_event(title)
        for seat, player in enumerate(self.players):
            at = player["trainLocation"]
            if title == "Tax" and player["cash"] > 50:
                player["cash"] -= 10
            elif title == "Derailment" and at is not None and PLACES[at] in BOARD.event_areas[EVENTS[title]]:
                self.derailed[seat] = 1
                player.update(movement=0, loads=player["loads"][1:])

    def _spend(self, price):
        require(self.phase != "operate" and price <= min(self.player["cash"], 20 - self.spent), "cannot spend")
        self.player["cash"] -= price
        self.spent += price

    def _city(self):
        require(self.phase == "operate" and PLACES[self.player["trainLocation"]] in BOARD.city_at, "not at a city")
        return BOARD.city_at[PLACES[self.player["trainLocation"]]]

    def _due(self, run):
        cities = {BOARD.describe(PLACES[number]) for number in run}
        demands = [demand for card in self.player["demandCards"] for demand in card["demands"]]
        return sum(one["payout"] for one in demands if one["to"] in cities and one["good"] in self.player["loads"])

    def _owner(self, a, b):
        return next((one["color"] for one in self.tracks if {one["from"], one["to"]} == {a, b}), None)

    def _touched(self):
        color = self.player["color"]
        ports = {ID[WEST_PORT], ID[EAST_PORT]} if color in self.ferry_owners else set()
        return ports | {one[end] for one in self.tracks if one["color"] == color for end in ("from", "to")}

    def _area(self, *titles):
        active = {event["card"]["title"] for event in self.active}.intersection(titles)
        return {ID[at] for title in active for at in BOARD.event_areas[EVENTS[title]]}
