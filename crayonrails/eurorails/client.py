"""Seats a bot in a room and plays to the end, coming back after a drop where the server allows it."""

from collections.abc import Callable
from functools import partial

from crayonrails.bot import Bot, showing_failure
from crayonrails.errors import CrayonError
from crayonrails.eurorails.connection import PATIENCE_SECONDS, Connection, Silence, connected
from crayonrails.eurorails.invitation import Invitation
from crayonrails.eurorails.messages import ListedRoom, Room, Update, read
from crayonrails.eurorails.pilot import Pilot
from crayonrails.eurorails.room import enter, get_ready
from crayonrails.eurorails.table import Table
from crayonrails.local import Driver
from crayonrails.match import Result
from crayonrails.online.connection import Unreachable
from crayonrails.online.retries import RECONNECT_SECONDS, Retries
from crayonrails.system.console import note
from crayonrails.system.threads import ThreadPool

_PROGRESS_ROUNDS = 10
_ROOM_CHECK_SECONDS = 30.0
_STILL_SEATED = "No disconnected player"
"""How the server begins its answer to `rejoinGame` until it has seen the old connection close."""


class RoomClient:
    """`make_bot` is given the seat. `tell` is given a line for each thing that the bot's owner should know."""

    def __init__(
        self,
        invitation: Invitation,
        player_name: str,
        bot_name: str,
        make_bot: Callable[[int], Bot],
        tell: Callable[[str], None] = note,
        reconnect_seconds: float = RECONNECT_SECONDS,
    ) -> None:
        self.room_code = ""
        self._invitation = invitation
        self._player_name = player_name
        self._bot_name = bot_name
        self._make_bot = make_bot
        self._tell = tell
        self._retries = Retries(reconnect_seconds, tell)
        self._token = ""
        self._room: Room | None = None
        self._table: Table | None = None

    async def play(self) -> Result:
        """A drop before the game starts is an error: the server forgets the seat."""
        pilot: Pilot | None = None
        with ThreadPool(1) as workers:
            while True:
                try:
                    async with connected(self._invitation.host_and_port, self._hear) as connection:
                        if pilot is None:
                            table = await self._sit_down(connection)
                            # The loop must stay free to answer the server's pings.
                            driver = await workers.run(partial(self._make_driver, table.seat))
                            pilot = Pilot(table, driver)
                        else:
                            await self._rejoin(connection, table)
                            pilot.hear_drop()
                            self._retries.reset()
                        await self._play_on(connection, table, pilot, workers)
                        break
                except Unreachable as error:
                    if pilot is None:
                        raise
                    await self._retries.pause_after(error)
        if driver.failure:
            note(f"{self._player_name} leaves the game:\n{driver.failure}")
        joined, needed = len(table.view.joined_majors()), table.atlas.board.rules.majors_to_win
        self._tell(f"{self._player_name} has joined {joined} major cities, of {needed} needed")
        return table.result(self._bot_name, pilot.refused_actions, pilot.left_by)

    def _make_driver(self, seat: int) -> Driver:
        with showing_failure(f"making {self._bot_name}"):
            return Driver(self._make_bot(seat))

    def _hear(self, event: str, payload: object) -> None:
        if event == "roomUpdate":
            self._room = read(payload, Room)
        elif event == "roomListUpdate":
            self._check_listed(read(payload, list[ListedRoom]))
        elif event == "gameStart" and self._table is None:
            self._table = Table(self._invitation.board, read(payload, Update).state, self._token)
        elif event == "stateUpdate" and (table := self._table):
            earlier = table.round
            table.observe(read(payload, Update))
            if table.round // _PROGRESS_ROUNDS > earlier // _PROGRESS_ROUNDS:
                cash = (f"{name} {player.cash}" for name, player in zip(table.names, table.state.players, strict=True))
                self._tell(f"turn {table.round}, cash: {', '.join(cash)}")

    def _check_listed(self, rooms: list[ListedRoom]) -> None:
        if self._table and self._table.ending:
            return
        if self.room_code and ListedRoom(self.room_code) not in rooms:
            raise CrayonError(f"the server has closed room {self.room_code}, as it does when a room is idle for long")

    async def _wait_for_people(self, connection: Connection) -> None:
        """They have no clock. The server deletes an idle room without a word, unless other rooms remain to list."""
        try:
            await connection.listen(_ROOM_CHECK_SECONDS)
        except Silence:
            self._check_listed(await connection.list_rooms())

    async def _sit_down(self, connection: Connection) -> Table:
        invitation = self._invitation
        entry = await enter(connection, invitation, self._player_name)
        self.room_code, self._token = entry.room_code, entry.session_token
        if invitation.code:
            self._tell(f"room {self.room_code} waits for its host to start")
        elif missing := invitation.players - 1 - len(invitation.bots):
            self._tell(f"room {self.room_code} waits for {missing} more to join")
        while self._table is None:
            room, self._room = self._room, None
            if room:
                await get_ready(connection, room, self._token, invitation.players)
            else:
                await self._wait_for_people(connection)
        self._tell(f"room {self.room_code}: {', '.join(self._table.names)}")
        return self._table

    async def _rejoin(self, connection: Connection, table: Table) -> None:
        answer = await connection.ask("rejoinGame", {"roomCode": self.room_code, "sessionToken": self._token})
        if not answer.success or answer.state is None:
            kind = Unreachable if answer.error.startswith(_STILL_SEATED) else CrayonError
            raise kind(f"the server would not give back the seat in room {self.room_code}: {answer.error}")
        table.observe(Update(state=answer.state))
        self._tell(f"back in room {self.room_code}")

    async def _play_on(self, connection: Connection, table: Table, pilot: Pilot, workers: ThreadPool) -> None:
        """Returns when the game ends or the bot resigns."""
        while not table.ending:
            if not table.is_own_turn:
                is_bot = table.state.players[table.state.current_player_index].difficulty
                await (connection.listen(PATIENCE_SECONDS) if is_bot else self._wait_for_people(connection))
                continue
            orders = await workers.run(pilot.next_orders)
            if orders is None:
                return
            for order in orders:
                answer = await connection.ask("action", order)
                if not answer.success:
                    self._check_listed(await connection.list_rooms())  # A room that is gone refuses everything.
                    self._tell(f"the server refused {order['type']}: {answer.error}")
                    pilot.hear_refusal(answer.error)
                    break
