"""What the Python package adds to the command on a million rows: python bench/python_package.py [RUNS]"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import asktree

MAIN = Path(__file__).resolve().parents[1] / "dist/cli/main.js"
ROWS = 1_000_000
JUDGE = """
import json, sys
for line in sys.stdin:
    row = (question := json.loads(line))["row"]
    label = (row["hours"] or 0) > (4 if row["plan"] == "enterprise" else 48)
    print(json.dumps({"id": question["id"], "label": label}), flush=True)
"""


def judge(row: pd.Series) -> bool:
    return bool(row.hours > (4 if row.plan == "enterprise" else 48))


def make_frame() -> pd.DataFrame:
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "opened": pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 3 * 10**7, ROWS), unit="s"),
            "plan": pd.Categorical(random.choice(["free", "team", "enterprise"], ROWS)),
            "hours": np.where(random.random(ROWS) < 0.05, np.nan, random.exponential(20, ROWS).round(1)),
            "text": [f"How do I change my picture (ticket {number})" for number in range(ROWS)],
            **{f"x{i}": random.integers(0, 100, ROWS) for i in range(6)},
        }
    )


def measured(work: Callable[[], object]) -> tuple[object, list[float]]:
    """With the seconds, and the CPU seconds of this process."""
    start, before = time.perf_counter(), time.process_time()
    result = work()
    return result, [time.perf_counter() - start, time.process_time() - before]


def run_command() -> object:
    flags = [f"--oracle='{sys.executable}' judge.py", "--budget=300", "--seed=1", "--out=rule.json", "--json"]
    return json.loads(
        subprocess.run(["node", MAIN, "learn", "t.parquet", *flags], check=True, capture_output=True).stdout
    )


def main(runs: int) -> None:
    os.environ["ASKTREE_COMMAND"] = str(MAIN)
    frame = make_frame()
    frame.to_parquet("t.parquet")
    Path("judge.py").write_text(JUDGE)
    one_row = frame[:1]
    cases: dict[str, Callable[[], object]] = {
        "the command, on Parquet": run_command,
        "learn": lambda: asktree.learn(frame, judge, budget=300, seed=1, progress=False).json,
        "predict": lambda: rule.predict(frame),
        "predict, one row": lambda: rule.predict(one_row),
    }
    times: dict[str, list[list[float]]] = {name: [] for name in cases}
    for _ in range(runs):
        results = {}
        for name, work in cases.items():
            results[name], seconds = measured(work)
            times[name].append(seconds)
            rule = asktree.load("rule.json")
        assert results["learn"] == results["the command, on Parquet"], "The two runs differ."
    print("| Case | Seconds | CPU seconds in Python |\n| - | - | - |")
    for name, rows in times.items():
        print(f"| {name} |", *(f"{statistics.median(column):.2f} |" for column in zip(*rows, strict=True)))


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
