import asyncio
import json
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
from support import QUICK, is_large, stored_answers


class QuotaError(Exception):
    pass


def test_an_exception_reaches_the_caller_and_the_same_call_goes_on(tickets):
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
    assert not psutil.Process().children()
    [project] = Path("asktree-runs").iterdir()
    assert asktree.load(project / "rule-so-far.json").model["origin"]["labels"] == 11

    result = asktree.learn(tickets, judge, **QUICK)
    assert (len(asked), len(set(asked)), threads) == (31, 30, {threading.current_thread()})
    # A finished run's answers may be to another question, so they are used only if the project is named.
    assert asktree.learn(tickets, judge, **QUICK).json == result.json
    assert len(asked) == 61
    assert asktree.learn(tickets, judge, **QUICK | {"budget": 35}, project=result.project).labels == 35
    assert len(asked) == 66


def test_even_stop_iteration_arrives_as_it_is_and_no_empty_project_is_left(tickets):
    with pytest.raises(StopIteration):
        asktree.learn(tickets, lambda row: next(iter([])), **QUICK)
    assert not list(Path("asktree-runs").iterdir())


def test_a_changed_oracle_does_not_get_the_answers_of_the_old(tickets):
    def judge_with(limit, asked):
        def judge(row):
            asked.append(row.name)
            if limit == 10 and len(asked) > 20:
                raise KeyboardInterrupt
            return row.seats > limit

        return judge

    with pytest.raises(KeyboardInterrupt):
        asktree.learn(tickets, judge_with(10, []), **QUICK)
    result = asktree.learn(tickets, judge_with(40, []), **QUICK)

    assert result.answers.label.tolist() == (tickets.seats[result.answers.index] > 40).tolist()
    assert "An unfinished run on this table had another oracle" in result.notes[0]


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


def test_a_language_model_needs_no_function(tickets):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            word = "yes" if is_large(json.loads(request["messages"][1]["content"])) and request["top_k"] else "no"
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": word}}]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1/chat/completions"
        result = asktree.learn(
            tickets, oracle_llm=url, model="m", question="--Large?", llm_parameters={"top_k": 1}, **QUICK
        )
        server.shutdown()

    assert result.answers.label.tolist() == (tickets.seats[result.answers.index] > 20).tolist()
    assert stored_answers(result.project) == 30


SCRIPT = """
import os, time, asktree

def judge(row):
    with open("asked", "a+") as log:
        print(row["x"], file=log)
        log.seek(0)
        if len(log.readlines()) == 10:
            print("waiting", flush=True)
            time.sleep(100)
    return row["x"] % 10 in {1, 2, 3}

print(asktree.learn({"x": range(500)}, judge, depth=1, budget=25).labels)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal_no_process_is_left_and_the_same_script_goes_on(ending):
    start = [sys.executable, "-c", f"import signal; signal.signal(2, signal.default_int_handler)\n{SCRIPT}"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as python:
        assert python.stdout.readline() == "waiting\n"
        [node] = psutil.Process(python.pid).children()
        python.send_signal(ending)
        assert ("KeyboardInterrupt" in python.communicate()[1]) == (ending == signal.SIGINT)
    deadline = time.monotonic() + (30 if ending == signal.SIGKILL else 0)
    while is_alive(node) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_alive(node)

    again = subprocess.run(start, capture_output=True, text=True, check=True)

    asked = Path("asked").read_text().split()
    assert (again.stdout, len(asked), len(set(asked))) == ("25\n", 26, 25)
    assert "100%|" in again.stderr


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
