"""Runs the pool's jobs on the workers of a Dask scheduler."""

import asyncio
import logging
import multiprocessing
import uuid
from functools import lru_cache, partial
from typing import Any

from crayonrails.errors import BadInput, CrayonError
from crayonrails.pool.worker import LocalWorkers
from crayonrails.system.console import note
from crayonrails.system.extras import needs_extra

with needs_extra("cluster"):
    import distributed

CONNECT_SECONDS = 10.0


class DaskWorkers:
    """Has the methods of `LocalWorkers`. Dask runs a lost worker's jobs again on another worker."""

    max_queued = 4096
    """A task costs the client and the scheduler more memory than its result."""

    def __init__(self, address: str) -> None:
        self._client = client = _connect(address.strip())
        self._name = f"crayonrails-{uuid.uuid4()}"
        try:
            client.register_plugin(_Cleanup(client.id, self._name), name=self._name)
            client.register_plugin(_ChildProcesses(), name=self._name)
            if not client.nthreads():
                note("waiting for a worker to join the scheduler")
        except Exception as error:
            client.close()
            raise CrayonError(f"the scheduler and its workers need this release of crayonrails: {error}") from None
        # A board is a task's result, not scattered data, so that Dask can make it again when its worker is lost.
        self._share = lru_cache(256)(partial(client.submit, bytes, pure=False))

    def submit(self, job: bytes, *boards: bytes) -> Any:
        # A future from `Client.get_executor` may never end if the scheduler is lost.
        return self._client.submit(_run, self._name, job, *map(self._share, boards), pure=False)

    def close(self) -> None:
        self._client.close()


def _connect(address: str) -> Any:
    if not address:
        raise BadInput("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    # Dask logs a lost connection as a traceback, and the pool reports it in one line.
    for module in ("client", "batched"):
        logging.getLogger(f"distributed.{module}").setLevel(logging.CRITICAL)
    try:
        # A client's own time-out leaves out the handshake, and a client that fails to start holds up the exit.
        asyncio.run(asyncio.wait_for(_greet(address), CONNECT_SECONDS))
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = str(error) or f"there was no greeting in {CONNECT_SECONDS:g} s"
        raise BadInput(f"no Dask scheduler answers at {address}: {cause}") from None


async def _greet(address: str) -> None:
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as peer:
        if (kind := (await peer.identity())["type"]) != "Scheduler":
            raise BadInput(f"that is the address of a {kind.lower()}")


class _Cleanup(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Removes a run's plugins when its client leaves or is killed. Dask would keep them for ever."""

    def __init__(self, client: str, name: str) -> None:
        self._client, self._name = client, name

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self._name)
            scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self._name)


class _ChildProcesses(distributed.WorkerPlugin):  # type: ignore[misc]
    """Each Dask worker runs its jobs in child processes, so that a job cannot bring the cluster down."""

    def setup(self, worker: Any) -> None:
        # Under a nanny the worker is a daemon, which may have no children. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        self.workers = LocalWorkers(worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        self.workers.close()


def _run(plugin: str, *job: bytes) -> bytes:
    workers: LocalWorkers = distributed.get_worker().plugins[plugin].workers
    return workers.run(*job)
