import base64
import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from support import ROOT


@pytest.mark.parametrize("page", ["python.md", "guides/python.md"])
def test_the_examples_print_their_closing_comments(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    subprocess.run([sys.executable, ROOT / "examples/guides/make-tables.py"], check=True)

    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    expected = "".join(re.findall(r"^# (.*\n)", code, re.MULTILINE))
    assert expected
    assert re.fullmatch(re.escape(expected).replace("…", ".*"), done.stdout), done.stdout


def test_the_notebook_shows_a_bar_the_tree_and_its_figures():
    notebook = nbformat.read(ROOT / "examples/tickets.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert '<progress value="300" max="300"' in html
    assert re.search(r"Error rate +between", html)
    assert "hours_open" in base64.b64decode(re.search(r"base64,([^\"]+)", html)[1]).decode()
    assert not [output for output in outputs if output.get("name") == "stderr"]
