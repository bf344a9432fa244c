"""A call that is awaited: it talks to the command in a thread, and its oracle runs on the caller's own loop."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

from ._command import Command

P = ParamSpec("P")
R = TypeVar("R")


class Awaiter:
    """The task that awaits a call."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._command: Command | None = None
        self._cancellation: BaseException | None = None

    def attach(self, command: Command) -> None:
        with self._lock:
            self._command = command
            if self._cancellation:
                command.throw(self._cancellation)

    def cancel(self, cancellation: BaseException) -> None:
        with self._lock:
            self._cancellation = cancellation
            if self._command:
                self._command.throw(cancellation)


_awaiter: contextvars.ContextVar[Awaiter | None] = contextvars.ContextVar("awaiter", default=None)


def take_awaiter() -> Awaiter | None:
    """That of this call alone: an oracle may make calls of its own."""
    awaiter = _awaiter.get()
    _awaiter.set(None)
    return awaiter


def awaitable(function: Callable[P, R]) -> Callable[P, Coroutine[Any, Any, R]]:
    async def call(*arguments: P.args, **options: P.kwargs) -> R:
        awaiter = Awaiter()

        def work() -> R:
            _awaiter.set(awaiter)
            return function(*arguments, **options)

        running = awaiter.loop.run_in_executor(None, contextvars.copy_context().run, work)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError as cancellation:
            # As after Ctrl-C, the calls under way are saved first, and a note says where.
            awaiter.cancel(cancellation)
            with contextlib.suppress(BaseException):
                await running
            raise

    call.__name__ = call.__qualname__ = f"a{function.__name__}"
    call.__doc__ = f"`{function.__name__}`, to be awaited. A coroutine oracle runs on the caller's own event loop."
    call.__dict__["__wrapped__"] = function
    return call
