import json
import os
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Unpack, overload

import pyarrow as pa

from ._awaitable import awaitable
from ._command import run, scratch_folder
from ._errors import InputError
from ._flags import flags_of, given_options
from ._html import html_of
from ._labels import id_column
from ._oracle import Oracle
from ._run import Call, Outcome
from ._statements import Certificate, Estimate, Promise, promise_from, statement_from
from ._tables import table_of
from .options import PredictOptions, TableOptions, VerifyOptions

Dialect = Literal[
    "standard", "sqlite", "postgresql", "duckdb", "trino", "mysql", "spark", "bigquery", "snowflake", "sqlserver"
]
TextFormat = Literal["rules", "sql", "typescript", "python", "graphviz", "mermaid", "svg"]


class Rule:
    """A model, with what was known of it when it was made. `load` reads one, and every result is one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.model: dict[str, Any] = json.loads(text)
        """The model's JSON."""
        self.label_names: list[str] = self.model["labelNames"]
        """What each class is called, by position."""
        try:
            self._state(self.model["origin"] if self.model["origin"].get("command") == "learn" else {})
        except (TypeError, AttributeError):
            self._state({})  # As for the command, a damaged origin counts as absent.

    def _state(self, fields: Mapping[str, Any]) -> None:
        self.estimate: Estimate | None = statement_from(Estimate, fields.get("estimate"))
        """Best guesses at the rule's rates, with no proof."""
        self.certificate: Certificate | None = statement_from(Certificate, fields.get("certificate"))
        """What is proven of the rule."""
        self.promise: Promise | None = promise_from(fields.get("promise"))
        """What was promised of the rule, and whether that is proven."""

    def predict(
        self,
        data: Any,
        oracle: Oracle | None = None,
        *,
        names: bool = False,
        progress: bool = True,
        **options: Unpack[PredictOptions],
    ) -> Any:
        """Each row's class, as a series of the table's own library, with a pandas frame's index.

        A class is its position in `label_names`, or with `names` its name. The oracle is asked about the rows that
        the rule defers. Those that stay undecided are missing, as in SQL, also with `names`. Answers are used again
        only if `project` names their folder, such as `result.project`. Of a database, which needs an oracle, this
        gives a frame of the deferred rows: their `id` and `prediction`.
        """
        given = given_options("predict", options, PredictOptions)
        table = table_of(data)
        outcome = Outcome()
        if oracle is None and given.keys() <= TableOptions.__annotations__.keys() and not table.is_empty():
            # An option may name any column.
            columns = [column.get("count", {}).get("of", column["name"]) for column in self.model["columns"]]
            outcome = Call("predict", table, given, rule=self._text, columns=None if given else columns).run()
            for note in outcome.notes:
                warnings.warn(note, stacklevel=2)
        elif not table.is_empty():
            outcome = Call("predict", table, given, oracle, self._text, shows_progress=progress).run()
        values = pa.array(outcome.predictions, pa.int64())
        if names:
            values = pa.array(self.label_names).take(values)
        if "ids" in outcome.fields:
            return table.frame(pa.table({"id": id_column(outcome.fields["ids"]), "prediction": values}))
        return table.series("prediction", values)

    apredict = awaitable(predict)

    def to_sql(self, dialect: Dialect = "standard") -> str:
        """One SQL expression that gives what `predict` does. Name the dialect: standard SQL cannot compare dates."""
        return self._output("export", "--format=sql", f"--dialect={dialect}").decode().rstrip("\n")

    @overload
    def export(self, format: Literal["onnx"]) -> bytes: ...
    @overload
    def export(self, format: TextFormat) -> str: ...
    def export(self, format: str) -> str | bytes:
        """The rule as words, code or a picture."""
        output = self._output("export", f"--format={format}")
        return output if format == "onnx" else output.decode()

    def report(self, *, examples: bool = False) -> str:
        """One HTML page for a reviewer. `examples=True` adds the rows of a model that was learned with it."""
        return self._output("report", *flags_of({"examples": examples})).decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model, which `load` and the command read. A file is replaced whole or not at all."""
        target = Path(path).expanduser().resolve()
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(self._text.encode())
            draft.replace(target)

    def verify(self, data: Any, project: str | os.PathLike[str], **options: Unpack[VerifyOptions]) -> None:
        """Derives the model again from the table and the project's answers, and raises if any part differs."""
        flags = flags_of({"project": Path(project).expanduser(), **given_options("verify", options, VerifyOptions)})
        with scratch_folder() as scratch:
            self.save(scratch / "rule.json")
            run(["verify", str(scratch / "rule.json"), table_of(data).location(scratch), *flags])

    def _output(self, command: str, *flags: str) -> bytes:
        return output_of(self._text, command, *flags)

    def __repr__(self) -> str:
        return self.export("rules").rstrip("\n")

    def _repr_html_(self) -> str:
        return html_of(self.export("svg"), "")


def output_of(model: str, command: str, *flags: str) -> bytes:
    with scratch_folder() as scratch:
        (scratch / "rule.json").write_bytes(model.encode())
        run([command, str(scratch / "rule.json"), *flags, f"--out={scratch / 'output'}"])
        return (scratch / "output").read_bytes()


def read_model(path: str | os.PathLike[str]) -> str:
    try:
        return Path(path).expanduser().read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{os.fspath(path)!r} is not an asktree model: it is not text.") from None
