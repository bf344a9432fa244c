import datetime as dt
import decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import asktree
from support import QUICK, is_large, model_of, recording, split


def test_every_kind_of_table_gives_one_run_and_its_own_rows(tickets):
    arrow = pa.Table.from_pandas(tickets, preserve_index=False)
    tickets.to_parquet("tickets.parquet", index=False)
    tables = {"pandas": tickets, "polars": pl.from_arrow(arrow), "arrow": arrow, "path": "tickets.parquet"}
    rows = {kind: [] for kind in tables}
    results = {kind: asktree.learn(table, recording(rows[kind]), **QUICK) for kind, table in tables.items()}

    ids = results["pandas"].answers.id.tolist()
    assert all(result.json == results["pandas"].json for result in results.values())
    assert sorted(row.name for row in rows["pandas"]) == sorted(tickets.index[ids])
    assert all(row.equals(tickets.loc[row.name]) for row in rows["pandas"])
    assert rows["polars"] == rows["arrow"]
    assert all(row in rows["arrow"] for row in arrow.take(ids).to_pylist())
    assert [type(result.answers) for result in results.values()] == [pd.DataFrame, pl.DataFrame, pa.Table, pd.DataFrame]
    in_polars, in_arrow = (results["pandas"].predict(tables[kind]) for kind in ("polars", "arrow"))
    assert (type(in_polars), in_polars.to_list()) == (pl.Series, in_arrow.to_pylist())


def test_a_table_in_a_database(tickets):
    with duckdb.connect("shop.duckdb") as database:
        database.register("frame", tickets.reset_index())
        database.sql("CREATE TABLE tickets AS FROM frame")
    where = {"table": "tickets", "id_column": "ticket"}

    result = asktree.learn("shop.duckdb", is_large, **where, **QUICK)
    assert result.answers.label.tolist() == (tickets.seats[result.answers.id] > 20).tolist()

    rule = asktree.Rule(model_of(split("seats", 1, "ask", 1), [{"name": "seats", "kind": "number"}]))
    decided = rule.predict("shop.duckdb", is_large, **where)
    assert dict(decided.itertuples(index=False)) == dict.fromkeys(tickets.index[tickets.seats == 1], 0)


def test_whole_numbers_stay_whole_beside_floats_under_any_index():
    frame = pd.DataFrame({"seats": np.arange(40), "big": 2**60 + 1, 7: 0.5}, index=[("a", 1), ("b", 2)] * 20)
    frame.index, rows = pd.MultiIndex.from_tuples(frame.index), []
    result = asktree.learn(frame, recording(rows), **QUICK)

    assert {(type(row.seats), row.big, row[7]) for row in rows} == {(int, 2**60 + 1, 0.5)}
    assert result.answers.index.equals(frame.index[result.answers.id])


def awkward_columns():
    """For each: its cells, of which every third is missing, and the kind that the command must find."""
    moment = pd.Timestamp("1969-12-31 23:59:59.998")
    return {
        "nullable": (pd.array([3, 4, None], "Int64"), "number"),
        "half": (np.array([0.1, 0.2, np.nan], "float16"), "number"),
        "infinite": (np.array([-np.inf, 1.0, np.nan]), "number"),
        "decimal": ([decimal.Decimal("1.10"), decimal.Decimal("1.25"), None], "number"),
        "duration": (pd.to_timedelta([1, 90, None], unit="min"), "number"),
        "flag": (pd.array([False, True, None], "boolean"), "boolean"),
        "nanoseconds": (pd.DatetimeIndex([moment, moment + pd.Timedelta(1_500_000), None]).as_unit("ns"), "date"),
        "zoned": (pd.DatetimeIndex(["2024-03-31 01:00", "2024-03-31 03:00", None], tz="Europe/Berlin"), "date"),
        "day": ([dt.date(2024, 1, 1), dt.date(2024, 1, 2), None], "date"),
        "clock": ([dt.time(9), dt.time(17, 30), None, dt.time(9), dt.time(18), None], "time"),
        "digits": (["1", "2", None], "category"),
        "codes": (pd.Categorical([10, 20, None]), "category"),
        "grades": (pd.Categorical([1, 2, None], ordered=True), "number"),
        "bands": (pd.cut([5, 15, np.nan, 5, 25, np.nan], [0, 10, 20, 30]), "band"),
        "mixed": (["a", 1, None], "category"),
    }


def test_types_and_gaps_survive():
    columns = awkward_columns()
    frame = pd.DataFrame(
        {name: pd.Series(cells).array.take(np.arange(9) % len(cells)) for name, (cells, _) in columns.items()}
    )
    result = asktree.fit(frame.assign(nothing=None, y=[0, 1, 0] * 3), "y", progress=False, verbose=True)

    read = {line.split()[0]: line.split()[1:] for line in result.notes[0].splitlines()[1:]}
    for name, (_, kind) in columns.items():
        assert read[name][0] == f"{kind},", name
        assert "3 missing" in " ".join(read[name]), name


def test_types_that_arrow_or_parquet_lack():
    in_polars = pl.DataFrame({"plan": pl.Series(["a", "b"], dtype=pl.Categorical), "y": [0, 1]})
    tables = [
        pa.table(in_polars),  # Its categories are string views.
        in_polars.with_columns(plan=pl.Series([1, 2], dtype=pl.Int128), other=pl.Series([1j, 2j], dtype=pl.Object)),
        pd.DataFrame({"plan": pd.arrays.SparseArray([0, 1.5]), "empty": [{}, {}], "y": [0, 1]}),
    ]
    for table in tables:
        assert asktree.fit(table, "y", features="plan", progress=False).mistakes == 0


def test_a_duration_means_the_same_in_any_unit():
    rule = asktree.Rule(model_of(split("wait", 90, 0, 1), [{"name": "wait", "kind": "number"}]))
    waits = pd.to_timedelta([90, 91], unit="s")

    for unit in ("s", "ns"):
        assert rule.predict(pd.DataFrame({"wait": waits.as_unit(unit)})).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("table", "error", "message"),
    [
        (pd.DataFrame([[1, 2]], columns=[1, "1"]), asktree.InputError, "more than one column named '1'"),
        (pd.DataFrame({"a": []}), asktree.InputError, "no rows"),
        (np.zeros((2, 2)), TypeError, "got ndarray"),
        ("absent.csv", asktree.InputError, "absent.csv"),
    ],
)
def test_a_table_that_cannot_be_used(table, error, message):
    with pytest.raises(error, match=message):
        asktree.learn(table, is_large)


@pytest.mark.parametrize("kind", ["pandas", "polars", "arrow", "path"])
def test_a_function_does_not_get_what_is_hidden(kind):
    columns = {" Email ": "a@b", "cafe\u0301 ": 1.5, "": "x", "user": {"phone": "555", "age": 3, "city": None}}
    arrow = pa.table({"seats": range(40), **{name: [value] * 40 for name, value in columns.items()}})
    pq.write_table(arrow, "t.parquet")
    in_pandas = arrow.to_pandas().set_index(" Email ", drop=False)
    table = {"pandas": in_pandas, "polars": pl.DataFrame(arrow.to_pydict()), "arrow": arrow, "path": "t.parquet"}[kind]
    rows = []

    asktree.learn(table, recording(rows), hide=["Email", "user.phone"], **QUICK | {"budget": 3})

    assert [list(dict(row).values())[1:] for row in rows] == [[1.5, "x", {"age": 3, "city": None}]] * 3
    assert "a@b" not in repr(rows)
    assert in_pandas.user.iloc[rows[0]["seats"]]["phone"] == "555"


def test_a_hidden_key_of_a_map_and_a_numbered_column_are_left_out():
    tags = pa.array([[("phone", 555), ("age", 3)]] * 40, pa.map_(pa.string(), pa.int64()))
    table, rows = pa.table({"seats": range(40), "seats ": [7] * 40, "tags": tags}), []

    asktree.learn(table, recording(rows), number_duplicates=True, hide=["seats 2", "tags.phone"], **QUICK)

    assert {(*row, *row["tags"]) for row in rows} == {("seats", "tags", ("age", 3))}
