"""One call of the command, from the user's table to its messages."""

import contextlib
import shutil
import threading
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._awaitable import take_awaiter
from ._command import Command, Message, scratch_folder
from ._errors import AsktreeError, InputError, OracleError
from ._flags import flags_of, in_python_terms
from ._labels import known_file
from ._oracle import Answerer, Oracle
from ._progress import Progress, progress_of
from ._project import check_switches, new_project
from ._tables import Frame, RowId, Table, table_of

_RULE_SO_FAR = "rule-so-far.json"
_SERVERS = ("oracle_url", "oracle_llm")
_ASKING = {"label_column", "project"}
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
    prediction_by: list[str] = field(default_factory=list)
    ids: list[RowId] = field(default_factory=list)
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
        awaiter = take_awaiter()
        loop = awaiter.loop if awaiter else None
        answerer = None if self.oracle is None else Answerer(self.oracle, self.table, options, loop)
        budget = options.get("budget")
        progress = progress_of(self.shows_progress, None if isinstance(budget, str) else budget)
        is_paid = self.oracle is not None or any(name in options for name in _SERVERS)
        is_new = is_paid and "project" not in options
        with scratch_folder() as scratch:
            location = self.table.location(scratch, self.columns)
            if "known" in options:
                options["known"] = known_file(options["known"], self.table, scratch)
            if "teach" in options:
                (scratch / "teach").mkdir()
                options["teach"] = table_of(options["teach"]).location(scratch / "teach")
            if is_new:
                options["project"] = new_project(self.command)
                # A process that is killed cannot say so later.
                progress.note(f"Answers are saved in {options['project']}.")
            outcome = Outcome(notes=progress.notes)
            if "project" in options:
                options["project"] = Path(options["project"]).expanduser()
                # The oracle may change the working directory.
                outcome.project = options["project"].absolute()
                check_switches(outcome.project, options)
            arguments = self._arguments(location, scratch) + flags_of(options | (answerer.options if answerer else {}))
            try:
                is_shared = self.command == "fit" or (
                    self.command == "predict" and not _ASKING & options.keys() and not is_paid
                )
                with (Command.shared if is_shared else Command)(arguments) as command:
                    if awaiter:
                        awaiter.attach(command)
                    _converse(command, answerer, progress, outcome)
            except BaseException as error:
                has_answered = answerer is not None and answerer.has_answered
                if is_new and outcome.project and answerer and not has_answered and outcome.fields.get("labels") == 0:
                    shutil.rmtree(outcome.project, ignore_errors=True)
                # The command refuses its input before any question. An oracle may raise the same error later.
                if has_answered or not isinstance(error, InputError):
                    _account_for_answers(error, outcome, scratch / "out.json")
                raise
            finally:
                progress.close(outcome.fields.get("labels"))
            with contextlib.suppress(FileNotFoundError):
                outcome.model = (scratch / "out.json").read_text(encoding="utf-8")
        if outcome.project:
            (outcome.project / _RULE_SO_FAR).unlink(missing_ok=True)
        if is_new and self.command == "predict" and outcome.fields.get("stopped") == "budget":
            # Predictions have no field that could name the folder.
            warnings.warn(f"The budget left rows undecided. {_how_to_go_on(outcome)}", stacklevel=3)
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
        if self.command in ("fill", "estimate"):
            return [self.command, location, *oracle]
        audited = [] if self.rule is None else [f"--rule={rule}"]
        return [self.command, location, *audited, *oracle, f"--out={scratch / 'out.json'}"]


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
        outcome.prediction_by += message.get("predictionBy", [])
        outcome.ids += message.get("ids", [])
    elif "result" in message:
        outcome.fields, outcome.text, outcome.picture = message["result"], message["text"], message.get("picture")


def _account_for_answers(error: BaseException, outcome: Outcome, model: Path) -> None:
    """Tells the caller where what was paid for is."""
    if not outcome.project or not outcome.project.exists():
        return
    if outcome.fields.get("skips") == outcome.fields.get("labels", -1) > 0 and isinstance(error, OracleError):
        # Going on from nothing but skips would fail again.
        error.add_note(f"The skips are saved in {outcome.project}.")
        return
    error.add_note(_how_to_go_on(outcome))
    if model.exists():
        with contextlib.suppress(OSError):
            shutil.copyfile(model, outcome.project / _RULE_SO_FAR)
            error.add_note(f"The rule so far is asktree.load({str(outcome.project / _RULE_SO_FAR)!r}).")


def _how_to_go_on(outcome: Outcome) -> str:
    return f"The answers so far are saved. To go on from them, pass project={str(outcome.project)!r}."
