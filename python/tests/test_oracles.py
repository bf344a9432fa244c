import asyncio
import contextlib
import json
import re
import signal
import subprocess
import sys
import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import asktree
from support import QUICK, is_large, model_of, project_in, split, stored_answers


class QuotaError(Exception):
    pass


def test_an_exception_reaches_the_caller_and_names_the_project(tickets):
    asked, threads = [], set()

    def judge(row):
        asked.append(row.name)
        threads.add(threading.current_thread())
        if len(asked) == 12:
            raise QuotaError("no quota")
        return is_large(row)

    with pytest.raises(QuotaError) as caught:
        asktree.learn(tickets, judge, **QUICK)

    assert traceback.extract_tb(caught.tb)[-1].name == "judge"
    assert repr(asked[-1]) in caught.value.__notes__[0]
    assert len(asked) == 12
    assert not [child for child in psutil.Process().children() if "--oracle=-" in child.cmdline()]
    project = Path(project_in(caught.value.__notes__[1]))
    assert asktree.load(project / "rule-so-far.json").model["origin"]["labels"] == 11

    result = asktree.learn(tickets, judge, project=project, **QUICK)
    assert (len(asked), len(set(asked)), threads) == (31, 30, {threading.current_thread()})
    assert asktree.learn(tickets, judge, **QUICK).json == result.json
    assert len(asked) == 61
    assert asktree.learn(tickets, judge, **QUICK | {"budget": 35}, project=result.project).labels == 35
    assert len(asked) == 66


def test_even_stop_iteration_arrives_as_it_is_and_no_empty_project_is_left(tickets):
    with pytest.raises(StopIteration):
        asktree.learn(tickets, lambda row: next(iter([])), **QUICK)
    assert not list(Path("asktree-runs").iterdir())


@pytest.mark.parametrize(
    ("function", "error"),
    [("learn", KeyboardInterrupt), ("audit", QuotaError), ("check", asktree.InputError), ("predict", QuotaError)],
)
def test_no_call_gets_the_answers_of_another_without_a_project(tickets, function, error):
    columns = [{"name": "seats", "kind": "number"}]
    rule, deferring = (asktree.Rule(model_of(split("seats", 40, side, 1), columns)) for side in (0, "ask"))
    few, asked, state = tickets[:30], [], {"answer": True}

    def judge(row):
        if state["answer"] and len(asked) == 5:
            raise error
        asked.append(row.name)
        return state["answer"]

    call = {
        "learn": lambda: asktree.learn(few, judge, **QUICK).answers.label,
        "audit": lambda: asktree.audit(few, judge, rule=rule, **QUICK).answers.label,
        "check": lambda: asktree.check(rule, few, judge, budget=20, seed=1).answers.label,
        "predict": lambda: deferring.predict(few, judge)[few.seats <= 40],
    }[function]
    with pytest.raises(error) as caught:
        call()
    state["answer"] = False
    labels = call()

    assert labels.tolist() == [0] * (len(asked) - 5)
    assert Path(project_in("".join(caught.value.__notes__))).is_dir()
    assert len(list(Path("asktree-runs").iterdir())) == 2


@pytest.mark.parametrize("kind", ["threads", "coroutine"])
def test_answers_under_way_are_kept_when_another_call_fails(tickets, kind):
    started, all_started = [], threading.Barrier(4, timeout=60)

    def in_thread(row):
        started.append(row.name)
        if all_started.wait() == 0:
            raise QuotaError
        time.sleep(0.3)
        return True

    async def coroutine(row):
        return await asyncio.to_thread(in_thread, row)

    with pytest.raises(QuotaError):
        asktree.learn(tickets, in_thread if kind == "threads" else coroutine, concurrency=4, project="p", **QUICK)

    assert (len(started), stored_answers("p")) == (4, 3)


def test_a_coroutine_works_inside_a_running_loop_with_timeouts_and_retries(tickets):
    asked = []

    class Judge:
        async def __call__(self, row):
            asked.append(row.name)
            await asyncio.sleep(100 if len(asked) == 1 else 0)
            return is_large(row)

    async def as_in_a_notebook():
        return asktree.learn(tickets, Judge(), timeout=0.5, retries=1, **QUICK)

    result = asyncio.run(as_in_a_notebook())

    assert asked.count(asked[0]) == 2
    assert result.json == asktree.learn(tickets, lambda row: Judge()(row), **QUICK).json


def test_an_oracle_that_only_skipped_gets_a_fresh_start(tickets):
    labels = {}
    with pytest.raises(asktree.OracleError, match="skips"):
        asktree.learn(tickets, judge := lambda row: labels.get(row.name), **QUICK)
    labels.update((tickets.seats > 20).items())

    assert asktree.learn(tickets, judge, **QUICK).answers.label.notna().all()


def test_any_missing_value_is_a_skip(tickets):
    replies = [None, pd.NA, np.nan, np.True_, np.int8(0), 1.0]
    result = asktree.learn(tickets, lambda row: replies[row.seats % 6], **QUICK)

    expected = [[-1, -1, -1, 1, 0, 1][seats % 6] for seats in tickets.seats[result.answers.index]]
    assert result.answers.label.fillna(-1).tolist() == expected


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [(0.7, asktree.OracleError, "it answered 0.7"), ({"label": 1}, TypeError, "A label must be")],
)
def test_what_is_no_label_is_never_saved(tickets, reply, error, message):
    with pytest.raises(error, match=message):
        asktree.learn(tickets, lambda row: reply, project="p", **QUICK)
    assert stored_answers("p") == 0


@contextlib.contextmanager
def language_model(choice_for):
    """Gives the options that put questions to it. `choice_for` gets the row and the request."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            choice = choice_for(json.loads(request["messages"][1]["content"]), request)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {"oracle_llm": f"http://127.0.0.1:{server.server_port}/v1/chat/completions", "model": "m"}
        finally:
            server.shutdown()


def saying(is_yes):
    return {"message": {"content": "yes" if is_yes else "no"}}


FILTERED = {"message": {"content": None}, "finish_reason": "content_filter"}


def test_a_language_model_needs_no_function(tickets):
    with language_model(lambda row, request: saying(is_large(row) and request["top_k"])) as model:
        result = asktree.learn(tickets, **model, question="--Large?", llm_parameters={"top_k": 1}, **QUICK)

    assert result.answers.label.tolist() == (tickets.seats[result.answers.index] > 20).tolist()
    assert (stored_answers(result.project), result.failed, result.answers.failed.any()) == (30, 0, False)


def test_a_failed_row_is_no_skip_and_is_forgotten_on_request(tickets):
    seen = []

    def choice_for(row, request):
        seen.append(row)
        return FILTERED if len(seen) == 25 else saying(is_large(row))

    with language_model(choice_for) as model:
        options = {**model, **QUICK, "question": "Large?", "project": "p", "concurrency": 1}
        first, again = (asktree.learn(tickets, **options) for _ in range(2))
        assert (first.failed, first.labels, again.failed, len(seen)) == (1, 30, 1, 30)
        assert first.answers.failed.sum() == 1
        assert first.answers.label.isna().equals(first.answers.failed)
        assert asktree.learn(tickets, **options | {"budget": 40}, retry_failed=True).failed == 0
        assert len(seen) == 40 + 1


def test_a_failed_row_stays_undecided():
    rule = asktree.Rule(model_of(split("seats", 0, 0, "ask"), [{"name": "seats", "kind": "number"}]))

    with language_model(lambda row, request: FILTERED if row["seats"] == 30 else saying(True)) as model:
        decided = rule.predict({"seats": range(32)}, **model, question="Large?")

    assert decided.to_pylist() == [0, *[1] * 29, None, 1]


SCRIPT = """
import sys, time, asktree

def judge(row):
    with open("asked", "a+") as log:
        print(row["x"], file=log)
        log.seek(0)
        if len(log.readlines()) == 10:
            print("waiting", flush=True)
            time.sleep(100)
    return row["x"] % 10 in {1, 2, 3}

print(asktree.learn({"x": range(500)}, judge, depth=1, budget=25, project=sys.argv[1] or None).labels)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal_no_process_is_left_and_the_project_has_been_named(ending):
    start = [sys.executable, "-c", f"import signal; signal.signal(2, signal.default_int_handler)\n{SCRIPT}"]
    with subprocess.Popen([*start, ""], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as python:
        assert python.stdout.readline() == "waiting\n"
        [node] = psutil.Process(python.pid).children()
        python.send_signal(ending)
        said = python.communicate()[1]
        assert ("KeyboardInterrupt" in said) == ("pass project=" in said) == (ending == signal.SIGINT)
    deadline = time.monotonic() + (30 if ending == signal.SIGKILL else 0)
    while is_alive(node) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_alive(node)

    project = re.search(r"Answers are saved in (.+)\.$", said, re.MULTILINE)[1]
    again = subprocess.run([*start, project], capture_output=True, text=True, check=True)

    asked = Path("asked").read_text().split()
    assert (again.stdout, len(asked), len(set(asked))) == ("25\n", 26, 25)
    assert "100%|" in again.stderr


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
