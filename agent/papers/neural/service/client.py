"""A user's connection to the weights service."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from agent.papers.neural.service import messages
from agent.papers.neural.service.messages import LoggedIn, Reply, Request, ServiceLimits, Upload, Uploaded, Versions
from crayonrails.errors import BadInput, CrayonError
from crayonrails.messages import Error, Rejected
from crayonrails.online.connection import Address, Unreachable, checked_address, is_loopback, open_socket, send_message
from crayonrails.system.files import read_bytes, to_text

T = TypeVar("T")

PASSWORD_VARIABLE = "CRAYONRAILS_PASSWORD"
_REPLY_SECONDS = 20
_UPLOAD_SECONDS = 300
"""Other users' uploads may be ahead in the queue."""
_decode = msgspec.json.Decoder(Reply).decode


class Account(NamedTuple):
    """The address's `key` is the password."""

    address: Address
    user: str

    @classmethod
    def of(cls, url: str, user: str, authority: Path | None, ask: Callable[[], str] = str) -> "Account":
        """`ask` gives the password if the environment does not."""
        address = checked_address(url, "", authority)
        if not (uri := address.parsed()).secure and not is_loopback(uri.host):
            raise BadInput(f"{address.url} would carry the password unencrypted; use wss://")
        if not (password := os.environ.get(PASSWORD_VARIABLE, "").strip() or ask()):
            raise BadInput(f"set {PASSWORD_VARIABLE} to the password of {user!r}")
        return cls(address._replace(key=password), user)


class ServiceClient:
    def __init__(self, socket: ClientConnection, url: str) -> None:
        self._socket, self._url = socket, url
        self.limits = ServiceLimits()

    async def ask(self, request: Request, answer: type[T], seconds: float = _REPLY_SECONDS) -> T:
        """Raises `Rejected` for an `error`."""
        try:
            async with asyncio.timeout(seconds):
                await send_message(self._socket, request, self.limits.message_bytes)
                reply = _decode(await self._socket.recv(decode=False))
        except TimeoutError:
            raise Unreachable(f"{self._url} did not answer in {seconds:g} seconds") from None
        except ConnectionClosed:
            raise Unreachable(f"the connection to {self._url} was lost") from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            reply = None
        if isinstance(reply, Error) and reply.code != "hello_first":  # That is a game server's answer.
            raise Rejected(reply.code, f"the service says: {reply.reason:.500}")
        if not isinstance(reply, answer):
            raise CrayonError(f"{self._url} does not answer as a weights service")
        return reply


@asynccontextmanager
async def logged_in(account: Account) -> AsyncIterator[ServiceClient]:
    async with await open_socket(account.address, max_size=ServiceLimits().message_bytes) as socket:
        client = ServiceClient(socket, account.address.url)
        login = messages.Login(messages.PROTOCOL, account.user, account.address.key)
        client.limits = (await client.ask(login, LoggedIn)).limits
        yield client


async def list_versions(account: Account) -> Versions:
    async with logged_in(account) as client:
        return await client.ask(messages.ListVersions(), Versions)


class Receipt(msgspec.Struct, frozen=True):
    log: str
    outcome: Literal["accepted", "duplicate", "refused"]
    reason: str | None = None


async def upload_logs(account: Account, paths: Sequence[Path]) -> list[Receipt]:
    """A log that is refused does not hold back the others."""
    receipts = []
    async with logged_in(account) as client:
        for path in paths:
            try:
                uploaded = await client.ask(Upload(to_text(read_bytes(path))), Uploaded, _UPLOAD_SECONDS)
            except (BadInput, Rejected) as error:
                receipts.append(Receipt(str(path), "refused", str(error).removeprefix(f"{path}: ")))
            else:
                receipts.append(Receipt(str(path), "accepted" if uploaded.new else "duplicate"))
            await asyncio.sleep(1 / max(client.limits.requests_a_second, 1))
    return receipts
