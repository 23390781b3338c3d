"""Downloads weights into a file. The file keeps its previous weights unless the new ones are valid."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from agent.papers.neural.service.client import Account, logged_in
from agent.papers.neural.service.messages import GetWeights, Weights, digest
from agent.papers.neural.weights import MAX_WEIGHTS_BYTES, NeuralWeights
from crayonrails.errors import BadInput, CrayonError
from crayonrails.messages import Rejected
from crayonrails.system.atomic import write_atomically
from crayonrails.system.console import note
from crayonrails.system.files import located, parse_json, read_bytes, to_text

_USER_ERRORS = ("wrong_login", "unknown_version")
"""Waiting will not mend these, so they are errors and not a reason to fall back."""


class Fetched(NamedTuple):
    """The `version` that was written, or else the `problem`."""

    version: int | None
    problem: str | None = None

    def warning(self, path: Path) -> str:
        kept = f"the previous weights in {path}" if path.exists() else "the shipped weights"
        return f"warning: {self.problem}; keeping {kept}"


def fetch_weights(account: Account, path: Path, version: int | None = None, force: bool = False) -> Fetched:
    """A file that holds anything but weights is replaced only with `force`."""
    if path.exists() and not force:
        data = read_bytes(path, MAX_WEIGHTS_BYTES)
        try:
            parse_json(to_text(data), NeuralWeights)
        except BadInput as error:
            raise BadInput(f"{path} holds no weights ({error}); remove it, or fetch with --force") from None
    try:
        # In a thread, since a bot may be warmed up from inside an event loop.
        with ThreadPoolExecutor(1) as thread:
            weights = thread.submit(asyncio.run, _download(account, version)).result()
        with located(f"version {weights.version.number} from {account.address.url}"):
            if digest(weights.text) != weights.version.sha256:
                raise BadInput("the file does not match its checksum")
            parse_json(weights.text, NeuralWeights)
    except CrayonError as error:
        if isinstance(error, Rejected) and error.code in _USER_ERRORS:
            raise
        return Fetched(None, f"{error!s:.600}")
    data = weights.text.encode()
    # Every worker of an arena fetches the same weights, while the others read the file.
    if not (path.is_file() and path.stat().st_size == len(data) and read_bytes(path) == data):
        write_atomically(path, data)
    return Fetched(weights.version.number)


def fetch_before_play(url: str, user: str, authority: Path | None, path: Path) -> None:
    try:
        fetched = fetch_weights(Account.of(url, user, authority), path)
    except Rejected as error:
        raise BadInput(f"{url}: {error}") from None
    if fetched.problem:
        note(fetched.warning(path))


async def _download(account: Account, version: int | None) -> Weights:
    async with logged_in(account) as client:
        return await client.ask(GetWeights(version), Weights)
