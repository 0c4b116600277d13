"""Writes tables as pandas, pyarrow and GeoPandas do. Each has a column `k` of distinct numbers in no order."""

import datetime as dt
import decimal
import json
import os
import uuid

import pandas as pd
import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq

N = 3000


def keys(part):
    return [(i * 7919) % N * 2 + part for i in range(N)]


def path(table, part, extension="parquet"):
    os.makedirs(table, exist_ok=True)
    return f"{table}/{part}.{extension}"


def cycle(values, type=None):
    return pa.array([values[i % len(values)] for i in range(N)], type)


for part in (0, 1):
    k = pd.Series(keys(part))
    frame = pd.DataFrame(
        {
            "k": k,
            "wait": pd.to_timedelta(k, unit="h"),
            "at": pd.to_datetime(k * 1_000_000_007).dt.tz_localize("UTC").dt.tz_convert("Europe/Berlin"),
            "size": pd.Categorical.from_codes(k % 3, ["small", "medium", "large", "unused"], ordered=True),
            "tag": pd.Categorical((k % 4).astype(str)),
            "count": k.where(k % 5 > 0).astype("UInt64"),
        }
    )
    frame.set_axis(range(part * N, (part + 1) * N)).to_parquet(path("pandas", part), row_group_size=1000)
    frame.set_index("at").to_parquet(path("labelled", part))

    nested = {
        "k": pa.array(keys(part)),
        "lists": cycle([[[1, None], [], None], None, [], [[4]]], pa.list_(pa.list_(pa.int8()))),
        "map": cycle([[("b", 1.5), ("a", None)], None, []], pa.map_(pa.string(), pa.float64())),
        "struct": cycle([{"a": "", "b": [True]}, None, {"a": None, "b": None}]),
        "money": cycle([decimal.Decimal("-1.50"), None, decimal.Decimal(10**20)], pa.decimal128(30, 2)),
        "day": cycle([dt.date(1500, 3, 1), dt.date(2024, 2, 29), None]),
        "instant": cycle([1_700_000_000_123_456_789, None, -5_000_000_001], pa.timestamp("ns", "UTC")),
        "clock": cycle([1_700_000_000_123_456_789, None], pa.timestamp("ns")),
    }
    orc.write_table(pa.table(nested), path("orc", part, "orc"))
    table = pa.table(
        nested
        | {
            "id": cycle([uuid.UUID(int=7).bytes, None], pa.uuid()),
            "time": cycle([dt.time(1, 2, 3), None], pa.time32("ms")),
            "nothing": pa.nulls(N),
            "large": cycle(["x" * 50], pa.large_string()),
            "geometry": cycle([b"\x01\x01" + bytes(19)]),
        }
    )
    column = {"encoding": "WKB", "geometry_types": ["Point"], "bbox": [-part, 0, 1, part]}
    geo = {"version": "1.1.0", "primary_column": "geometry", "columns": {"geometry": column}}
    fields = [field.with_metadata({"PARQUET:field_id": str(10 + i)}) for i, field in enumerate(table.schema)]
    fields[0] = fields[0].with_nullable(False)
    table = table.cast(pa.schema(fields, {"geo": json.dumps(geo), "owner": "Zoë"}))
    pq.write_table(table, path("arrow", part), sorting_columns=[pq.SortingColumn(0)], compression="zstd")

    pd.DataFrame({"k": k, f"only{part}": k}).to_parquet(path("evolved", part))

pd.DataFrame({"k": [3, 1, 2]}, index=pd.RangeIndex(5, 8, name="year")).to_parquet(path("named", 0))

inner = pa.StructArray.from_arrays([pa.array([4]), pa.array([5])], ["x", "x"])
twins = pa.Table.from_arrays([[0], [1], [2], [3], inner], ["k", "a", "a", "A", "s"])
orc.write_table(twins, path("orc_twins", 0, "orc"))
pq.write_table(twins, path("parquet_twins", 0))
