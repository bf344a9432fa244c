"""Puts the command's questions to a function or a coroutine."""

import asyncio
import contextvars
import functools
import inspect
import os
import re
import threading
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent import futures
from typing import Any

from ._command import Command
from ._errors import InputError
from ._labels import plain_label
from ._tables import RowId, Table

Oracle = Callable[[Any], object]
"""Gets a row, and gives a label or an awaitable of one. None is a skip."""

# The most that the command allows. Python keeps the time itself.
_NO_TIMEOUT = 2e6


class Answerer:
    def __init__(
        self, oracle: Oracle, table: Table, options: dict[str, Any], loop: asyncio.AbstractEventLoop | None
    ) -> None:
        """`loop` is that of a caller who awaits the run."""
        if not callable(oracle):
            hint = (
                f" To take the answers from a column, pass label_column={oracle!r}." if isinstance(oracle, str) else ""
            )
            raise TypeError(
                f"The oracle must be a function or a coroutine function, got {type(oracle).__name__}.{hint}"
            )
        self._oracle = oracle
        self._table = table
        self._loop = loop
        self._is_async = any(map(inspect.iscoroutinefunction, (oracle, type(oracle).__call__)))
        self._timeout: float | None = options.get("timeout")
        if self._timeout is not None and not self._is_async:
            raise InputError("timeout is for a coroutine. A function cannot be stopped, so give its client a timeout.")
        if self._timeout is not None and not self._timeout > 0:
            raise InputError(f"timeout must be a number above 0, got {self._timeout!r}")
        self._concurrency = options.get("concurrency", 4 if self._is_async else 1)
        self._retries = options.get("retries", 0)
        self.options = {"concurrency": self._concurrency, "retries": self._retries, "timeout": _NO_TIMEOUT}
        self._failures: Counter[RowId] = Counter()
        self._calls: list[futures.Future[None]] = []
        self._is_stopping = False
        self.has_answered = False

    def ask(self, command: Command, row_id: RowId, cells: dict[str, Any]) -> None:
        """A plain function at a concurrency of 1 runs in this thread, so it may use what is bound to that."""
        if self._is_stopping:
            return
        row = self._table.row(row_id, cells)
        self._calls = [call for call in self._calls if not call.done()]
        if self._is_async:
            self._start_awaiting(command, row_id, lambda: self._oracle(row))
        elif self._concurrency == 1:
            self._call(command, row_id, row)
        else:
            call: futures.Future[None] = futures.Future()
            call.set_running_or_notify_cancel()

            def work() -> None:
                self._call(command, row_id, row)
                call.set_result(None)

            self._calls.append(call)
            # A pool's threads would keep Python from exiting while a call hangs.
            threading.Thread(target=contextvars.copy_context().run, args=[work], name="asktree", daemon=True).start()

    def finish(self, seconds: float) -> None:
        """Waits for the calls under way, which are paid for."""
        self._is_stopping = True
        try:
            futures.wait(self._calls, seconds)
        finally:
            for call in self._calls:
                call.cancel()

    def _call(self, command: Command, row_id: RowId, row: Any) -> None:
        try:
            reply = self._oracle(row)
        except BaseException as error:
            self._fail(command, row_id, error)
        else:
            if inspect.isawaitable(reply):
                self._start_awaiting(command, row_id, lambda: reply)
            else:
                self._answer(command, row_id, reply)

    def _start_awaiting(self, command: Command, row_id: RowId, start: Callable[[], Any]) -> None:
        loop = self._loop or _loop_of(os.getpid())
        self._calls.append(asyncio.run_coroutine_threadsafe(self._await(command, row_id, start), loop))

    async def _await(self, command: Command, row_id: RowId, start: Callable[[], Awaitable[object]]) -> None:
        try:
            async with asyncio.timeout(self._timeout):
                reply = await start()
        except BaseException as error:
            self._fail(command, row_id, error)
        else:
            self._answer(command, row_id, reply)

    def _answer(self, command: Command, row_id: RowId, reply: object) -> None:
        try:
            label = plain_label(reply)
        except TypeError as error:
            self._give_up(command, row_id, error)
        else:
            self.has_answered = True
            command.send({"id": row_id, "label": label})

    def _fail(self, command: Command, row_id: RowId, error: BaseException) -> None:
        self._failures[row_id] += 1
        if isinstance(error, Exception) and self._failures[row_id] <= self._retries:
            # The command waits, and asks again.
            command.send({"id": row_id, "error": f"{type(error).__name__}: {error}"})
        else:
            self._give_up(command, row_id, error)

    def _give_up(self, command: Command, row_id: RowId, error: BaseException) -> None:
        if self._is_stopping:
            return
        self._is_stopping = True
        error.add_note(f"The oracle was asked about {self._table.name_of(row_id)}.")
        if self._loop is None and isinstance(error, RuntimeError) and re.search("different (event )?loop", str(error)):
            error.add_note("To run the oracle on your own loop, await asktree.alearn(…), afill or their kin.")
        command.throw(error)


@functools.cache
def _loop_of(process_id: int) -> asyncio.AbstractEventLoop:
    """A notebook's own loop is blocked by the call. This one lasts, since clients bind themselves to their first."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="asktree-loop", daemon=True).start()
    return loop
