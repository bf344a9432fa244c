import functools

import pytest

from asktree._identity import identity_of

SOURCE = """
import functools

PROMPT, calls, log = "Is it urgent?", 0, []

def ask(text):
    return len(PROMPT + text) > 20

def function(row):
    global calls
    calls += 1
    log.append(row)
    return ask(row) and row in {"a", "b"}

@functools.cache
def decorated(row):
    return function(row)

class Judge:
    def __init__(self):
        self.model, self.calls = "small", 0

    def __call__(self, row):
        self.calls += 1
        return function(row + self.model)

judge = Judge()
method = judge.__call__
partial = functools.partial(lambda model, row: judge(row), "tiny")
"""


def oracle_from(source, name):
    module = {"__name__": "notebook"}
    exec(source, module)
    return module[name]


@pytest.mark.parametrize("name", ["function", "decorated", "judge", "method", "partial"])
def test_an_oracle_stays_the_same_while_it_works_and_changes_with_its_source(name):
    oracle = oracle_from(SOURCE, name)
    before = identity_of(oracle)
    oracle("row")

    assert identity_of(oracle) == identity_of(oracle_from(f"\n\n# Moved\n{SOURCE}", name)) == before
    edits = [("urgent", "rude"), ("> 20", "> 21"), ("> 20", "< 20"), ('"b"', '"c"')]
    edits += [("small", "large")] * (name in ("judge", "method", "partial")) + [("tiny", "huge")] * (name == "partial")
    for old, new in edits:
        assert identity_of(oracle_from(SOURCE.replace(old, new), name)) != before, old


def test_a_builtin_has_an_identity():
    assert identity_of(functools.partial(max, 1)) != identity_of(functools.partial(max, 2))
