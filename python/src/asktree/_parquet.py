"""A frame as a Parquet file in which the command finds each column's type."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._errors import InputError

_TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def write_parquet(names: list[str], columns: list[Any], path: Path) -> None:
    if not columns:
        raise InputError("The table has no columns.")
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"The table has more than one column named {repeated[0]!r}.")
    table = pa.table([_readable(column) for column in columns], names=names)
    if table.num_rows == 0:
        raise InputError("The table has no rows.")
    # The file is read once and deleted, so only what saves time is done to it.
    texts = [field.name for field in table.schema if _is_text(field.type) or pa.types.is_dictionary(field.type)]
    pq.write_table(table, path, compression="none", use_dictionary=texts, write_statistics=False, store_schema=False)


def column_from_pandas(series: Any) -> Any:
    """What Arrow has no plain type for, such as a mixture, an interval or a period, goes as text."""
    try:
        column = pa.array(series, from_pandas=True)
        values = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if not isinstance(values, pa.BaseExtensionType):
            return column
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    return text_column(None if gap else cell for cell, gap in zip(series, series.isna(), strict=True))


def text_column(cells: Iterable[object]) -> Any:
    return pa.array([None if cell is None else str(cell) for cell in cells], pa.large_string())


def _readable(column: Any) -> Any:
    kind = column.type
    if pa.types.is_dictionary(kind):
        if _is_text(kind.value_type):
            return column
        if pa.types.is_string_view(kind.value_type):
            return column.cast(pa.dictionary(kind.index_type, pa.large_string()))
        values = _readable(column.cast(kind.value_type))
        # The command takes stored numbers for amounts, and stored text for categories.
        is_code = not kind.ordered and (pa.types.is_integer(values.type) or pa.types.is_floating(values.type))
        return values.cast(pa.string()) if is_code else values
    if pa.types.is_duration(kind):
        # Parquet drops the unit, and another frame may have another.
        return pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), float(_TICKS_PER_SECOND[kind.unit]))
    if pa.types.is_float16(kind):
        return column.cast(pa.float32())
    if pa.types.is_null(kind) or pa.types.is_string_view(kind):
        return column.cast(pa.large_string())
    try:
        pq.write_table(pa.table([column.slice(0, 1)], names=["trial"]), pa.MockOutputStream())
    except pa.ArrowNotImplementedError:
        return text_column(column.to_pylist())
    return column


def _is_text(kind: Any) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))
