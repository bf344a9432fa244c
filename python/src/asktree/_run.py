"""One call of the command, from the user's table to its messages."""

import contextlib
import re
import shutil
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._command import Command, Message, scratch_folder
from ._errors import AsktreeError, InputError, OracleError
from ._flags import flags_of, in_python_terms
from ._identity import identity_of, name_of
from ._labels import known_file
from ._oracle import Answerer, Oracle
from ._progress import Progress, progress_of
from ._project import OwnProject, digest_of
from ._tables import Frame, Table

_RULE_SO_FAR = "rule-so-far.json"
_SERVERS = ("oracle_url", "oracle_llm")
_DATABASE_OPTIONS = ("table", "query", "id_column")
# How long a stopping run waits for the calls under way: after an interrupt, as the command does, and after an error.
_GRACE_SECONDS = {"interrupt": 5, "error": 120}
_LONGEST_STOP_SECONDS = 60


@dataclass
class Outcome:
    """What the command said."""

    fields: dict[str, Any] = field(default_factory=dict)
    text: str = ""
    picture: str | None = None
    model: str | None = None
    predictions: list[int | None] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    project: Path | None = None


@dataclass(frozen=True)
class Call:
    command: str
    table: Table
    options: Mapping[str, Any]
    oracle: Oracle | None = None
    rule: str | None = None
    """The text of the model that is checked, audited or applied."""
    columns: Sequence[str] | None = None
    """All that the command reads, if that is known."""
    shows_progress: bool = False

    def run(self) -> Outcome:
        options = dict(self.options)
        self._check()
        answerer = None if self.oracle is None else Answerer(self.oracle, self.table, options)
        progress = progress_of(self.shows_progress, options.get("budget"))
        with scratch_folder() as scratch:
            location = self.table.location(scratch, self.columns)
            if "known" in options:
                options["known"] = known_file(options["known"], self.table, scratch)
            own = self._own_project(location, options)
            if own:
                options["project"] = own.name
                for note in own.notes():
                    progress.note(note)
            outcome = Outcome(notes=progress.notes)
            if "project" in options:
                options["project"] = Path(options["project"]).expanduser()
                outcome.project = options["project"].absolute()
            arguments = self._arguments(location, scratch) + flags_of(options | (answerer.options if answerer else {}))
            try:
                with Command(arguments) as command:
                    _converse(command, answerer, progress, outcome)
            except BaseException as error:
                if own and own.is_new and answerer and not answerer.has_answered and outcome.fields.get("labels") == 0:
                    shutil.rmtree(own.folder, ignore_errors=True)
                _account_for_answers(error, outcome, own, scratch / "out.json")
                raise
            finally:
                progress.close(outcome.fields.get("labels"))
            with contextlib.suppress(FileNotFoundError):
                outcome.model = (scratch / "out.json").read_text(encoding="utf-8")
        if outcome.project:
            (outcome.project / _RULE_SO_FAR).unlink(missing_ok=True)
        has_rows_left = self.command == "predict" and outcome.fields.get("stopped") == "budget"
        if own and own.folder.exists() and not has_rows_left:
            own.finish()
        return outcome

    def _check(self) -> None:
        sources = [name for name in ("label_column", *_SERVERS) if name in self.options]
        if self.oracle is not None and sources:
            raise InputError(f"Give an oracle or {sources[0]}, not both.")
        if self.oracle is None and not sources and self.command != "predict":
            raise InputError("Say where answers come from: an oracle, label_column, oracle_llm or oracle_url.")
        # With another id than the position, the oracle would get the wrong row.
        if isinstance(self.table, Frame) and (stray := [name for name in _DATABASE_OPTIONS if name in self.options]):
            raise InputError(f"{stray[0]} is for a database, but this table is a frame.")

    def _arguments(self, location: str, scratch: Path) -> list[str]:
        rule = scratch / "rule.json"
        if self.rule is not None:
            rule.write_text(self.rule, encoding="utf-8")
        oracle = [] if self.oracle is None else ["--oracle=-"]
        if self.command in ("check", "predict"):
            return [self.command, str(rule), location, *oracle]
        audited = [] if self.rule is None else [f"--rule={rule}"]
        return [self.command, location, *audited, *oracle, f"--out={scratch / 'out.json'}"]

    def _own_project(self, location: str, options: dict[str, Any]) -> OwnProject | None:
        is_paid = self.oracle is not None or any(name in options for name in _SERVERS)
        if "project" in options or not is_paid:
            return None
        is_file = Path(location).is_file() and not any(name in options for name in _DATABASE_OPTIONS)
        # No password enters a name, even hashed.
        table = digest_of(Path(location)) if is_file else re.sub(r":[^:@/]*@|\?.*", "", location)
        known = {"known": digest_of(options["known"])} if "known" in options and options["known"].is_file() else {}
        name, identity = ("server", "") if self.oracle is None else (name_of(self.oracle), identity_of(self.oracle))
        return OwnProject(name, table, [self.command, self.rule, identity], options | known)


def _converse(command: Command, answerer: Answerer | None, progress: Progress, outcome: Outcome) -> None:
    try:
        for message in command.messages():
            if "exception" in message:
                raise message["exception"]
            if "question" in message and answerer:
                answerer.ask(command, message["question"]["id"], message["question"]["row"])
            else:
                _take(message, progress, outcome)
    except BaseException as error:
        if outcome.project:
            _stop(command, answerer, progress, outcome, "error" if isinstance(error, Exception) else "interrupt")
        raise
    finally:
        if answerer:
            answerer.finish(0)
    if failure := outcome.fields.get("failure"):
        raise OracleError(in_python_terms(failure))
    if outcome.fields.get("stopped") == "interrupted":
        raise AsktreeError("The asktree command was stopped by a signal.")
    command.check_exit()


def _stop(command: Command, answerer: Answerer | None, progress: Progress, outcome: Outcome, cause: str) -> None:
    """Lets the command save every answer and the rule so far. A second interrupt ends the wait."""
    if answerer:
        answerer.finish(_GRACE_SECONDS[cause])
    command.send({"stop": True})
    deadline = threading.Timer(_LONGEST_STOP_SECONDS, command.kill)
    deadline.start()
    try:
        for message in command.messages():
            _take(message, progress, outcome)
    finally:
        deadline.cancel()


def _take(message: Message, progress: Progress, outcome: Outcome) -> None:
    if "note" in message and not message["note"].startswith("asktree: "):
        progress.note(in_python_terms(message["note"]))
    elif "progress" in message:
        progress.total = min(filter(None, (progress.total, message.get("total"))), default=None)
        progress.update(message.get("labels", 0), message["progress"])
    elif "predictions" in message:
        outcome.predictions += message["predictions"]
    elif "result" in message:
        outcome.fields, outcome.text, outcome.picture = message["result"], message["text"], message.get("picture")


def _account_for_answers(error: BaseException, outcome: Outcome, own: OwnProject | None, model: Path) -> None:
    """Tells the caller where what was paid for is."""
    if not outcome.project or not outcome.project.exists() or isinstance(error, InputError):
        return
    if outcome.fields.get("skips") == outcome.fields.get("labels", -1) > 0 and isinstance(error, OracleError):
        if own:
            own.finish()  # Going on from nothing but skips would fail again.
        return
    folder = str(own.name if own else outcome.project)
    other = f" With a changed oracle or options, pass project={folder!r} if they still stand." if own else ""
    error.add_note(f"The answers so far are saved in {folder}, and the same call goes on from them.{other}")
    if model.exists():
        with contextlib.suppress(OSError):
            shutil.copyfile(model, outcome.project / _RULE_SO_FAR)
            error.add_note(f"The rule so far is asktree.load({str(Path(folder, _RULE_SO_FAR))!r}).")
