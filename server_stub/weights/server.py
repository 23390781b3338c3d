"""Starts and stops a weights service."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from agent.papers.neural.service.messages import ServiceLimits
from crayonrails.errors import BadInput
from crayonrails.online.connection import is_loopback
from crayonrails.system.threads import ThreadPool
from server_stub.net.listener import listening
from server_stub.weights.session import Sessions
from server_stub.weights.store import WeightsStore
from server_stub.weights.trainer import Retrainer

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServiceSettings:
    """Port 0 picks a free port. The service is idle when no game has come for `idle_seconds`."""

    folder: Path
    host: str = "127.0.0.1"
    port: int = 0
    tls: ssl.SSLContext | None = None
    batch: int = 20
    deals: int = 200
    idle_seconds: float = 3600
    limits: ServiceLimits = field(default_factory=ServiceLimits)

    def __post_init__(self) -> None:
        if not self.tls and not is_loopback(self.host):
            raise BadInput(f"other machines can reach {self.host!r}, so protect the passwords with --cert")


@asynccontextmanager
async def running_service(settings: ServiceSettings) -> AsyncIterator[str]:
    """Yields the service's address. A retraining that is cut short runs again at the next start."""
    store = WeightsStore(settings.folder)
    retrainer = Retrainer(store, settings.deals)
    with ThreadPool(2) as disk, ThreadPool(1) as referee, ThreadPool(1) as trainer:
        sessions = Sessions(store, settings.limits, disk, referee)
        # Only browsers send an origin, and the service has no page.
        listener = listening(
            sessions.run, settings.host, settings.port, settings.tls, settings.limits, origins=[None], max_queue=1
        )
        async with listener as (server, url):
            # A damaged store is reported before anyone is served.
            await disk.run(lambda: (retrainer.current(), store.progress()))
            await server.start_serving()
            retraining = asyncio.create_task(_keep_retraining(settings, retrainer, sessions.uploaded, trainer))
            try:
                yield url
            finally:
                retraining.cancel()


async def _keep_retraining(
    settings: ServiceSettings, retrainer: Retrainer, uploaded: asyncio.Event, thread: ThreadPool
) -> None:
    idle = False
    while True:
        uploaded.clear()
        try:
            if await thread.run(partial(retrainer.is_due, settings.batch, idle)):
                logger.info("%s", await thread.run(retrainer.retrain))
        except Exception as error:
            logger.error("retraining failed: %s", error, exc_info=not isinstance(error, BadInput))
        with suppress(TimeoutError):
            await asyncio.wait_for(uploaded.wait(), settings.idle_seconds)
        idle = not uploaded.is_set()
