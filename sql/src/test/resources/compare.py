"""Checks that pandas and pyarrow read from each `TABLE-LAYOUT` what they read from `TABLE`."""

import glob
import json

import pandas as pd
import pyarrow.dataset as ds
import pyarrow.parquet as pq


def read(table):
    return ds.dataset(table, format="orc" if table.startswith("orc") else "parquet").to_table().sort_by("k")


for copy in sorted(glob.glob("*-*")):
    source = copy.split("-")[0]
    if source in ("pandas", "labelled"):
        before, after = (
            pd.read_parquet(table).sort_values("k", ignore_index=source == "pandas") for table in (source, copy)
        )
        assert before["size"].dtype == after["size"].dtype and before["tag"].dtype == after["tag"].dtype, copy
        pd.testing.assert_frame_equal(before, after, check_categorical=False)
    else:
        assert read(source).equals(read(copy)), copy
    for name in glob.glob(f"{copy}/*.parquet"):
        old, new = pq.ParquetFile(f"{source}/0.parquet"), pq.ParquetFile(name)
        assert str(old.schema).splitlines()[1:] == str(new.schema).splitlines()[1:], name
        assert old.metadata.metadata.keys() == new.metadata.metadata.keys(), name
        assert not new.metadata.row_group(0).sorting_columns, name
        for metadata in (new.metadata.metadata, new.schema_arrow.metadata):
            if source == "arrow":
                assert json.loads(metadata[b"geo"])["columns"]["geometry"]["bbox"] == [-1, 0, 1, 1], name
                assert metadata[b"owner"].decode() == "Zoë", name
            if source == "pandas":
                assert json.loads(metadata[b"pandas"])["index_columns"] == [], name
        if copy.endswith("SORTED"):
            assert new.read(["k"])["k"].to_pylist() == list(range(6000)), name
    print(copy)
