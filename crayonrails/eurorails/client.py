"""Seats a bot in a room and plays to the end, reconnecting after a drop where the server allows it."""

from collections.abc import Callable
from functools import partial

from crayonrails.bot import Bot, report_failure
from crayonrails.errors import CrayonError
from crayonrails.eurorails.adapter import BotAdapter
from crayonrails.eurorails.config import RoomConfig
from crayonrails.eurorails.connection import TIMEOUT_SECONDS, ServerTimeout, SocketIOConnection, connected
from crayonrails.eurorails.messages import Ack, ListedRoom, RoomUpdate, StateUpdate, decode
from crayonrails.eurorails.mirror import GameMirror
from crayonrails.local import Driver
from crayonrails.match import Result
from crayonrails.online.connection import RECONNECT_SECONDS, Backoff, Unreachable
from crayonrails.system.console import note
from crayonrails.system.threads import ThreadPool

_COLORS = ("red", "blue", "green", "yellow", "purple", "orange")
_PROGRESS_ROUNDS = 10
_ROOM_CHECK_SECONDS = 30.0
_STILL_CONNECTED = "No disconnected player"
"""The start of the server's answer to `rejoinGame` while it has not yet seen the old connection close."""


class RoomClient:
    """`make_bot` is called with the seat, and `report` with each line of progress."""

    def __init__(
        self,
        config: RoomConfig,
        player_name: str,
        bot_name: str,
        make_bot: Callable[[int], Bot],
        report: Callable[[str], None] = note,
        reconnect_seconds: float = RECONNECT_SECONDS,
    ) -> None:
        self.room_code = ""
        self._config = config
        self._player_name = player_name
        self._bot_name = bot_name
        self._make_bot = make_bot
        self._report = report
        self._retries = Backoff(reconnect_seconds, report)
        self._token = ""
        self._room: RoomUpdate | None = None
        self._mirror: GameMirror | None = None

    async def play(self) -> Result:
        """Losing the connection before the game starts is an error, because the server forgets the seat."""
        adapter: BotAdapter | None = None
        with ThreadPool(1) as workers:
            while True:
                try:
                    async with connected(self._config.host_and_port, self._on_event) as connection:
                        if adapter is None:
                            mirror = await self._join(connection)
                            # The loop must stay free to answer the server's pings.
                            driver = await workers.run(partial(self._make_driver, mirror.seat))
                            adapter = BotAdapter(mirror, driver)
                        else:
                            await self._rejoin(connection, mirror)
                            adapter.on_reconnect()
                            self._retries.reset()
                        await self._play_turns(connection, mirror, adapter, workers)
                        break
                except Unreachable as error:
                    if adapter is None:
                        raise
                    await self._retries.wait_after(error)
        if driver.failure:
            note(f"{self._player_name} leaves the game:\n{driver.failure}")
        joined, needed = len(mirror.view.joined_majors()), mirror.mapping.board.rules.majors_to_win
        self._report(f"{self._player_name} has joined {joined} major cities, of {needed} needed")
        return mirror.result(self._bot_name, adapter.refused_actions, adapter.exit_cause)

    def _make_driver(self, seat: int) -> Driver:
        with report_failure(f"making {self._bot_name}"):
            return Driver(self._make_bot(seat))

    def _on_event(self, event: str, payload: object) -> None:
        if event == "roomUpdate":
            self._room = decode(payload, RoomUpdate)
        elif event == "roomListUpdate":
            self._check_room_exists(decode(payload, list[ListedRoom]))
        elif event == "gameStart" and self._mirror is None:
            self._mirror = GameMirror(self._config.board, decode(payload, StateUpdate).state, self._token)
        elif event == "stateUpdate" and (mirror := self._mirror):
            earlier = mirror.round
            mirror.observe(decode(payload, StateUpdate))
            if mirror.round // _PROGRESS_ROUNDS > earlier // _PROGRESS_ROUNDS:
                players = zip(mirror.names, mirror.state.players, strict=True)
                cash = ", ".join(f"{name} {player.cash}" for name, player in players)
                self._report(f"turn {mirror.round}, cash: {cash}")

    def _check_room_exists(self, rooms: list[ListedRoom]) -> None:
        if self._mirror and self._mirror.ending:
            return
        if self.room_code and ListedRoom(self.room_code) not in rooms:
            raise CrayonError(f"the server has closed room {self.room_code}, as it does when a room is idle for long")

    async def _wait_for_people(self, connection: SocketIOConnection) -> None:
        """People have no time limit. The server may delete an idle room silently, so the room list is polled."""
        try:
            await connection.receive(_ROOM_CHECK_SECONDS)
        except ServerTimeout:
            self._check_room_exists(await connection.list_rooms())

    async def _join(self, connection: SocketIOConnection) -> GameMirror:
        config = self._config
        ack = await _enter_room(connection, config, self._player_name)
        self.room_code, self._token = ack.room_code, ack.session_token
        if config.code:
            self._report(f"room {self.room_code} waits for its host to start")
        elif missing := config.players - 1 - len(config.bots):
            self._report(f"room {self.room_code} waits for {missing} more to join")
        while self._mirror is None:
            room, self._room = self._room, None
            if room:
                await _prepare_room(connection, room, self._token, config.players)
            else:
                await self._wait_for_people(connection)
        self._report(f"room {self.room_code}: {', '.join(self._mirror.names)}")
        return self._mirror

    async def _rejoin(self, connection: SocketIOConnection, mirror: GameMirror) -> None:
        ack = await connection.ask("rejoinGame", {"roomCode": self.room_code, "sessionToken": self._token})
        if not ack.success or ack.state is None:
            kind = Unreachable if ack.error.startswith(_STILL_CONNECTED) else CrayonError
            raise kind(f"the server would not give back the seat in room {self.room_code}: {ack.error}")
        mirror.observe(StateUpdate(state=ack.state))
        self._report(f"back in room {self.room_code}")

    async def _play_turns(
        self, connection: SocketIOConnection, mirror: GameMirror, adapter: BotAdapter, workers: ThreadPool
    ) -> None:
        """Returns when the game ends or the bot resigns."""
        while not mirror.ending:
            if not mirror.is_own_turn:
                is_bot = mirror.state.players[mirror.state.current_player_index].difficulty
                await (connection.receive(TIMEOUT_SECONDS) if is_bot else self._wait_for_people(connection))
                continue
            messages = await workers.run(adapter.next_messages)
            if messages is None:
                return
            for message in messages:
                ack = await connection.ask("action", message)
                if not ack.success:
                    self._check_room_exists(await connection.list_rooms())  # A room that is gone refuses everything.
                    self._report(f"the server refused {message['type']}: {ack.error}")
                    adapter.on_refusal(ack.error)
                    break


async def _enter_room(connection: SocketIOConnection, config: RoomConfig, player_name: str) -> Ack:
    """Opens or joins the room. The result holds the room's code and the player's token."""
    credentials = {"playerName": player_name, "password": config.password}
    if code := config.code:
        return await _require(connection, f"join room {code}", "joinRoom", credentials | {"roomCode": code})
    ack = await _require(connection, "open a room", "createRoom", credentials)
    if config.settings:
        await _require(connection, "set the goal", "updateGameSettings", config.settings)
    for bot in config.bots:
        await _require(connection, f"seat the bot {bot}", "addAIPlayer", {"difficulty": bot})
    return ack


async def _prepare_room(connection: SocketIOConnection, room: RoomUpdate, token: str, players: int) -> None:
    """Picks a colour or starts the game. If the colour was just taken, the next `roomUpdate` leads to a retry."""
    me = next((member for member in room.players if member.id == token), None)
    taken = [member.color for member in room.players]
    free = [color for color in _COLORS if color not in taken]
    if me is None or not (me.color or free):
        raise CrayonError("the room has no seat for this player")
    if me.color is None:
        await connection.send("selectColor", {"color": free[0]})
    elif me.is_host and len(taken) >= players and all(taken):
        await connection.send("startGame")
        # `startGame` has no ack, and a second one would deal again. The ack of this no-op shows that it was read.
        await connection.ask("updateGameSettings", {})


async def _require(connection: SocketIOConnection, purpose: str, event: str, payload: object) -> Ack:
    ack = await connection.ask(event, payload)
    if not ack.success:
        raise CrayonError(f"the server would not {purpose}: {ack.error}")
    return ack
