"""Where answers are saved when the caller names no project."""

import hashlib
import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_RUNS = Path("asktree-runs")
_FINISHED = "finished"
# These may change while a run goes on.
_COURSE = {"budget", "concurrency", "timeout", "retries", "examples", "by", "show_sql"}


class OwnProject:
    """The same call takes up its unfinished project. Any other may be another question, and gets a new one."""

    def __init__(self, name: str, table: object, call: list[object], options: Mapping[str, Any]) -> None:
        settings = sorted((option, str(value)) for option, value in options.items() if option not in _COURSE)
        self._table_key = _key_of(table)
        stem = f"{re.sub(r'[^A-Za-z0-9_]', '', name)[:40]}-{self._table_key}-{_key_of([call, settings])}"
        folders = (_RUNS / f"{stem}-{n}.asktree" for n in itertools.count(1))
        self.name = next(filter(_is_unfinished, folders))
        # The oracle may change the working directory.
        self.folder = self.name.absolute()
        self.is_new = not self.folder.exists()

    def notes(self) -> list[str]:
        others = [path for path in _RUNS.glob(f"*-{self._table_key}-*.asktree") if _is_unfinished(path)]
        if not self.is_new or not others:
            return []
        latest = max(others, key=lambda path: path.stat().st_mtime)
        return [
            "An unfinished run on this table had another oracle or other options, so its answers are not used. "
            f"If they still stand, pass project={str(latest)!r}."
        ]

    def finish(self) -> None:
        (self.folder / _FINISHED).touch()


def _is_unfinished(folder: Path) -> bool:
    return not (folder / _FINISHED).exists()


def _key_of(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="backslashreplace")).hexdigest()[:8]


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
