"""Runs a server until its operator stops it."""

import asyncio
import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from typing import TypeVar

from crayonrails.system.console import start_logging

T = TypeVar("T")


@contextmanager
def stop_signal() -> Iterator[asyncio.Event]:
    """Ctrl-C or SIGTERM sets the event. The loop's own `add_signal_handler` does not exist on Windows."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    earlier = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def serve_until_stopped(server: AbstractAsyncContextManager[T], announce: Callable[[T], None]) -> None:
    async def serve() -> None:
        async with server as running:
            with stop_signal() as stop:
                announce(running)
                await stop.wait()

    start_logging(timestamps=True)
    logging.getLogger("server_stub").setLevel(logging.INFO)
    with suppress(KeyboardInterrupt):
        asyncio.run(serve())
