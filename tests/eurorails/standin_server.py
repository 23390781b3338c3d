"""One room of a Eurorails server, over Socket.IO on loopback. Its bots only pass."""

from contextlib import asynccontextmanager

import socketio
from aiohttp import web

from tests.eurorails.standin_game import SETTINGS, Refused, StandInGame

CODE = "ROOM"
COLORS = ["red", "blue", "green", "yellow", "purple", "orange"]
YES = {"success": True}


def no(error):
    return {"success": False, "error": error}


class StandInServer(socketio.AsyncNamespace):
    def __init__(self):
        super().__init__()
        self.members, self.tokens, self.settings = [], {}, dict(SETTINGS)
        self.password = self.game = self.url = None
        self.deals = self.rejoins = 0
        self.refusals = []
        self.rooms = [{"roomCode": CODE}]
        self.drop_after = ()
        """The counts of accepted actions at which the sender is cut off, without an answer."""

    async def on_createRoom(self, sid, request):
        self.password = request["password"]
        return await self.on_joinRoom(sid, request | {"roomCode": CODE})

    async def on_joinRoom(self, sid, request):
        if (request["roomCode"].upper(), request["password"]) != (CODE, self.password):
            return no("No such \x1b[31mroom\nhere")
        token = self.tokens[sid] = f"token-{len(self.members)}"
        await self.seat({"id": token, "name": request["playerName"], "color": None, "isHost": not self.members})
        return YES | {"roomCode": CODE, "sessionToken": token}

    async def on_listRooms(self, sid):
        return self.rooms

    async def skip_turn(self):
        """As when an absent player's time runs out: even a win is told as a change of turn."""
        self.game.endTurn()
        await self._broadcast("stateUpdate", uiEvent={"type": "turnChanged"})

    async def on_addAIPlayer(self, sid, request):
        color = next(color for color in COLORS if color not in self._colors())
        await self.seat({"id": f"bot-{color}", "name": "AI", "color": color} | request)
        return YES

    async def on_selectColor(self, sid, request):
        if request["color"] not in self._colors():
            next(member for member in self.members if member["id"] == self.tokens[sid]).update(request)
            await self.emit("roomUpdate", {"players": self.members})

    async def on_updateGameSettings(self, sid, request):
        if self.game or request.get("winCashThreshold", 0) % 50:
            return no("Not those settings")
        self.settings |= request
        return YES

    async def on_startGame(self, sid):
        if all(self._colors()):
            self.game = StandInGame(self.members, self.settings)
            self.deals += 1
            await self._broadcast("gameStart")

    async def on_action(self, sid, message):
        game = self.game
        try:
            if not self.rooms:
                raise Refused("no game")
            if game.player["id"] != self.tokens[sid]:
                raise Refused("not your turn")
            ui_event = game.act(message)
        except Refused as refusal:
            self.refusals.append((message, str(refusal)))
            return no(str(refusal))
        if len(game.accepted) in self.drop_after:
            await self.disconnect(sid)
        await self._broadcast("stateUpdate", uiEvent=ui_event)
        while "difficulty" in game.player and ui_event["type"] != "gameOver":
            await self._broadcast("stateUpdate", uiEvent=(ui_event := game.endTurn()))
        return YES

    async def on_rejoinGame(self, sid, request):
        if not self.tokens:
            return no("Room not found")
        self.rejoins += 1
        if self.rejoins == 1:  # As when the old connection has not yet timed out.
            return no("No disconnected player")
        self.tokens[sid] = request["sessionToken"]
        return YES | {"state": self.game.state_for(self.tokens[sid])}

    def on_disconnect(self, sid, reason):
        self.tokens.pop(sid, None)

    def _colors(self):
        return [member["color"] for member in self.members]

    async def seat(self, member):
        self.members.append(member)
        await self.emit("roomUpdate", {"players": self.members})

    async def _broadcast(self, event, **more):
        for sid, state in [(sid, self.game.state_for(token)) for sid, token in self.tokens.items()]:
            await self.emit(event, {"state": state} | more, to=sid)


@asynccontextmanager
async def running(server):
    sockets, application = socketio.AsyncServer(async_mode="aiohttp"), web.Application()
    sockets.register_namespace(server)
    sockets.attach(application)
    runner = web.AppRunner(application, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"eurorails://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield server
    finally:
        await sockets.shutdown()
        await runner.cleanup()
