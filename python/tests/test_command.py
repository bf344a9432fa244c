import sys
from pathlib import Path

import pytest

import asktree
from asktree._flags import flags_of, in_python_terms

TABLE = {"x": [1, 2], "y": [0, 1]}


def test_a_missing_or_old_node_is_named_with_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", str(Path.cwd()))
    with pytest.raises(asktree.CommandError, match=r"needs Node 20.19 or later, but it was not found.*nodejs.org"):
        asktree.fit(TABLE, "y")
    Path("node").write_text("#!/bin/sh\necho v20.9.0\n")
    Path("node").chmod(0o755)
    with pytest.raises(asktree.CommandError, match=r"node is v20.9.0.*nodejs.org"):
        asktree.fit(TABLE, "y")


@pytest.mark.parametrize(
    ("said", "status", "message"),
    [
        ("error: unknown option '--stdio'", 2, r"too old.*Unset ASKTREE_COMMAND"),  # The first release's words.
        ("FATAL ERROR: out of memory", 134, "status 134. FATAL ERROR: out of memory"),
    ],
)
def test_a_command_that_gives_no_result(monkeypatch, said, status, message):
    Path("old.py").write_text(f"import sys; print({said!r}, file=sys.stderr); sys.exit({status})")
    monkeypatch.setenv("ASKTREE_COMMAND", f"'{sys.executable}' old.py")
    with pytest.raises(asktree.CommandError, match=message):
        asktree.fit(TABLE, "y")


def test_awkward_names_reach_the_command():
    names = ['a,"b"', "--json", "é $(c)"]
    table = {name: [1, 2, 3, 4] for name in [*names, "other"]} | {"y": [0, 0, 1, 1]}
    result = asktree.fit(
        table, "y", features=names, types={"--json": "category"}, missing_in={"é $(c)": [1, 2]}, verbose=True
    )

    assert result.model["origin"]["features"] == names
    assert "category, 4 values" in result.notes[0]
    assert "2 missing" in result.notes[0]


def test_switches_and_lists():
    options = {"examples": True, "multiclass": False, "class_": "trees", "missing": ["a,b", "-1"], "ignore": "a,b"}
    assert flags_of(options) == ["--examples", "--class=trees", "--missing=a,b", "--missing=-1", '--ignore="a,b"']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('add --type "zip=category", or --ignore "zip".', 'add types={"zip": "category"}, or ignore="zip".'),
        (
            "Add --multiclass or --min-leaf 5, or raise --budget.",
            "Add multiclass=True or min_leaf=5, or raise `budget`.",
        ),
        ("Add --budget none or --new-run.", 'Add budget="none" or new_run=True.'),
        ('Column "a --depth" has --unknown', 'Column "a --depth" has --unknown'),
        ("To use them again, add --project my runs/a.asktree.", 'To use them again, add project="my runs/a.asktree".'),
    ],
)
def test_messages_name_options(text, expected):
    assert in_python_terms(text) == expected
