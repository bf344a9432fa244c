"""The notes and the progress bar of a run."""

import html
import sys
from typing import Any

from tqdm import tqdm


class Progress:
    """Keeps the notes, and shows nothing."""

    def __init__(self, total: int | None) -> None:
        self.total = total
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)

    def update(self, labels: int, text: str) -> None:
        pass

    def close(self, labels: int | None) -> None:
        """`labels` is the final count, if there is one."""


class TerminalProgress(Progress):
    def __init__(self, total: int | None) -> None:
        super().__init__(total)
        self._bar: tqdm[Any] | None = None

    def note(self, text: str) -> None:
        super().note(text)
        tqdm.write(text, file=sys.stderr)

    def update(self, labels: int, text: str) -> None:
        if self._bar is None:
            form = "{percentage:3.0f}%|{bar:20}| {elapsed}<{remaining} {desc}" if self.total else "{elapsed} {desc}"
            # In a log, a line every tenth of a second would be a flood.
            interval = 0.1 if sys.stderr.isatty() else 2
            self._bar = tqdm(
                desc=text, total=self.total, initial=labels, bar_format=form, mininterval=interval, miniters=0
            )
        self._bar.set_description_str(text, refresh=False)
        self._bar.update(labels - self._bar.n)

    def close(self, labels: int | None) -> None:
        if self._bar is not None:
            if labels is not None:
                self.update(labels, f"{labels:,} labels")
            self._bar.close()


class NotebookProgress(Progress):
    """Plain HTML, which needs no widgets and stays in a saved notebook."""

    def __init__(self, total: int | None) -> None:
        super().__init__(total)
        self._bar = ""
        self._handle: Any = None

    def note(self, text: str) -> None:
        super().note(text)
        self._show()

    def update(self, labels: int, text: str) -> None:
        self._draw(labels, self.total, text)

    def close(self, labels: int | None) -> None:
        if self._bar and labels is not None:
            self._draw(labels, self.total or labels, f"{labels:,} labels")

    def _draw(self, labels: int, total: int | None, text: str) -> None:
        amount = f' value="{labels}" max="{html.escape(str(total))}"' if total else ""
        self._bar = f'<progress{amount} style="width:16em;vertical-align:middle"></progress> {html.escape(text)}'
        self._show()

    def _show(self) -> None:
        notes = "\n".join(self.notes)
        style = "font:.85em/1.4 monospace;white-space:pre-wrap;word-break:normal;margin:0 0 .5em;opacity:.75"
        content = {"text/html": f'<pre style="{style}">{html.escape(notes)}</pre>{self._bar}', "text/plain": notes}
        if self._handle is None:
            self._handle = sys.modules["IPython.display"].display(content, raw=True, display_id=True)
        else:
            self._handle.update(content, raw=True)


def progress_of(is_shown: bool, total: int | None) -> Progress:
    if not is_shown:
        return Progress(total)
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    return NotebookProgress(total) if hasattr(shell, "kernel") else TerminalProgress(total)
