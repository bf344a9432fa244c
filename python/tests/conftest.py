import os
from pathlib import Path

import pytest

from support import MAIN, make_tickets

os.environ["ASKTREE_COMMAND"] = str(MAIN)
os.environ["SCIPY_ARRAY_API"] = "1"  # Without it, scikit-learn skips one of its checks.


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tickets():
    return make_tickets(2000)
