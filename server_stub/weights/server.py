"""Starts and stops a weights service."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from agent.papers.neural.service.learner import Learner, installed_learner
from agent.papers.neural.service.messages import ServiceLimits
from crayonrails.errors import BadInput
from crayonrails.online.connection import is_loopback
from crayonrails.system.threads import ThreadPool
from server_stub.net.listener import listening
from server_stub.weights.session import Sessions
from server_stub.weights.store import Store
from server_stub.weights.trainer import School

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """Port 0 is any free one. A service is idle when no game has come for `idle_seconds`."""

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
async def running_service(settings: Settings, learner: Learner | None = None) -> AsyncIterator[str]:
    """Yields its address. A retraining that the end cuts short is begun again at the next start."""
    store = Store(settings.folder)
    school = School(store, learner or installed_learner(), settings.deals)
    with ThreadPool(2) as chores, ThreadPool(1) as referee, ThreadPool(1) as teacher:
        sessions = Sessions(store, settings.limits, chores, referee)
        # Only browsers send an origin, and the service has no page.
        port = listening(
            sessions.run, settings.host, settings.port, settings.tls, settings.limits, origins=[None], max_queue=1
        )
        async with port as (server, url):
            # A damaged store is reported before anyone is served.
            await chores.run(lambda: (school.current(), store.progress()))
            await server.start_serving()
            teaching = asyncio.create_task(_keep_teaching(settings, school, sessions.uploaded, teacher))
            try:
                yield url
            finally:
                teaching.cancel()


async def _keep_teaching(settings: Settings, school: School, uploaded: asyncio.Event, teacher: ThreadPool) -> None:
    idle = False
    while True:
        uploaded.clear()
        try:
            if await teacher.run(partial(school.is_due, settings.batch, idle)):
                logger.info("%s", await teacher.run(school.retrain))
        except Exception as error:
            logger.error("retraining failed: %s", error, exc_info=not isinstance(error, BadInput))
        with suppress(TimeoutError):
            await asyncio.wait_for(uploaded.wait(), settings.idle_seconds)
        idle = not uploaded.is_set()
