"""Finds and starts the asktree command. src/cli/caller.ts is the other end of its messages."""

import atexit
import contextlib
import functools
import json
import os
import queue
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from ._errors import AsktreeError, CommandError, InputError
from ._flags import in_python_terms

Message = dict[str, Any]

_HOW_TO_GET_NODE = "Get it from https://nodejs.org, or with `conda install nodejs`, and put it on the PATH."
_HOW_TO_GET_IT = "Unset ASKTREE_COMMAND, to use the command that comes with this package."
_LEAST_NODE = (20, 19)
_PACKAGE = Path(__file__).resolve().parent
# In a wheel, and for an editable install in the checkout.
_SCRIPTS = (_PACKAGE / "command/dist/cli/main.js", _PACKAGE.parent.parent.parent / "dist/cli/main.js")
_IDLE_SECONDS = 30
_BAD_INPUT = 2
# Windows delivers Ctrl-C only between waits.
_LONGEST_WAIT_SECONDS = 0.5


def find_command() -> list[str]:
    stated = os.environ.get("ASKTREE_COMMAND", "").strip() or str(next(filter(Path.is_file, _SCRIPTS), _SCRIPTS[0]))
    words = [stated] if Path(stated).is_file() or sys.platform == "win32" else shlex.split(stated)
    if words[0].endswith(".js") and Path(words[0]).is_file():
        return [_find_node(), *words]
    program = shutil.which(words[0])
    if program is None:
        raise CommandError(f"This package drives the asktree command, but {words[0]!r} was not found. {_HOW_TO_GET_IT}")
    # cmd.exe would interpret the user's text in the arguments of npm's batch file, so its script is run directly.
    if program.lower().endswith(".cmd"):
        folder = Path(program).parent
        scripts = [modules / "asktree/dist/cli/main.js" for modules in (folder / "node_modules", folder.parent)]
        script = next(filter(Path.is_file, scripts), None)
        if script is None:
            raise CommandError(f"{program} is a batch file. Set ASKTREE_COMMAND to asktree's dist/cli/main.js.")
        return [_find_node(), str(script)]
    return [program, *words[1:]]


def _find_node() -> str:
    node = shutil.which("node")
    version = _version_of(node) if node else ""
    if node and tuple(map(int, re.findall(r"\d+", version))) >= _LEAST_NODE:
        return node
    found = f"{node} is {version}" if node else "it was not found"
    raise CommandError(
        f"asktree needs Node {_LEAST_NODE[0]}.{_LEAST_NODE[1]} or later, but {found}. {_HOW_TO_GET_NODE}"
    )


@functools.cache
def _version_of(node: str) -> str:
    return subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout.strip()


class Command:
    """One process of the command. It ends with the `with` block, unless it is `shared`, and when Python is killed."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._words = find_command()
        self._inbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._writing = threading.Lock()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._begin()
        # Ctrl-C must reach Python alone, which hands over the answers under way before it stops the command.
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        self._process = subprocess.Popen(
            [*self._words, *arguments, "--stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            **apart,
        )
        threading.Thread(target=self._read, name="asktree-messages", daemon=True).start()

    @staticmethod
    def shared(arguments: Sequence[str]) -> "Command":
        """For a command that only reads files. Node takes longer to start than most do, so it stays a while."""
        command = _take_idle()
        if command and (command._words != find_command() or command._process.poll() is not None):
            command.close()
            command = None
        command = command or Command(["--serve"])
        command._begin()
        command.send({"run": list(arguments), "cwd": str(Path.cwd())})
        return command

    def _begin(self) -> None:
        self._error: str | None = None
        self._has_ended = False
        self._status: int | None = None
        self._stderr.seek(0)
        self._stderr.truncate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._status is None:
            self.close()
        else:
            timer = threading.Timer(_IDLE_SECONDS, close_idle, [self])
            timer.daemon = True
            _idle[self] = timer
            timer.start()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._stderr.close()
        with self._writing, contextlib.suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def send(self, message: Message) -> None:
        """From any thread. If the command has gone, its exit says why."""
        line = json.dumps(message).encode() + b"\n"
        with self._writing, contextlib.suppress(OSError, ValueError):
            assert self._process.stdin
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def throw(self, error: BaseException) -> None:
        """From any thread: hands this to the one that reads the messages."""
        self._inbox.put({"exception": error})

    def messages(self) -> Iterator[Message]:
        """Until the command has ended."""
        while not self._has_ended:
            try:
                item = self._inbox.get(timeout=_LONGEST_WAIT_SECONDS)
            except queue.Empty:
                continue
            if item is None:
                self._has_ended = True
            elif "exit" in item:
                self._has_ended, self._status = True, item["exit"]
            elif "error" in item:
                self._error = item["error"]
            else:
                yield item

    def kill(self) -> None:
        self._process.kill()

    def check_exit(self) -> None:
        status = self._process.wait() if self._status is None else self._status
        if status == 0:
            return
        if self._error is not None:
            raise (InputError if status == _BAD_INPUT else AsktreeError)(in_python_terms(self._error))
        self._stderr.seek(0)
        said = self._stderr.read().decode(errors="replace").strip()
        command = shlex.join(self._words)
        if unknown := re.search(r"^error: unknown (?:option|command) '([^'=]+)", said, re.MULTILINE):
            raise CommandError(f"{command} is too old for this package: it has no {unknown[1]}. {_HOW_TO_GET_IT}")
        if status == _BAD_INPUT and said.startswith("error: "):
            raise InputError(in_python_terms(re.sub(r"option '(--[\w-]+)[^']*'", r"\1", said.removeprefix("error: "))))
        raise CommandError(f"{command} ended with the status {status}. {said}")

    def _read(self) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as lines:
                for line in lines:
                    self._inbox.put(_message_in(line))
        finally:
            self._inbox.put(None)


_idle: dict[Command, threading.Timer] = {}
"""Whoever takes one out of here owns it."""


def _take_idle() -> Command | None:
    try:
        command, timer = _idle.popitem()
    except KeyError:
        return None
    timer.cancel()
    return command


def close_idle(*commands: Command) -> None:
    """By default all."""
    for command in commands or list(_idle):
        if timer := _idle.pop(command, None):
            timer.cancel()
            command.close()


atexit.register(close_idle)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)


def _message_in(line: bytes) -> Message:
    """Commands such as `verify` print words."""
    with contextlib.suppress(ValueError):
        if isinstance(message := json.loads(line), dict):
            return message
    return {"note": line.decode(errors="replace").rstrip()}


def run(arguments: Sequence[str]) -> list[Message]:
    """For a command that asks nothing."""
    with (Command.shared if arguments[0] in ("export", "report") else Command)(arguments) as command:
        messages = list(command.messages())
        try:
            command.check_exit()
        except CommandError:
            if messages and (note := messages[-1].get("note", "")).startswith("asktree: "):
                raise AsktreeError(note.removeprefix("asktree: ")) from None
            raise
    return messages


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """Only the user can read it."""
    with tempfile.TemporaryDirectory(prefix="asktree-") as folder:
        yield Path(folder)
