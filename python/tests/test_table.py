"""The methods of a table, through a private process and through a server."""

import concurrent.futures
import contextlib
import datetime as dt
import decimal
import json
import os
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIRST_ID, serving, write_events

import winnow

IDS = [FIRST_ID + 2 * n for n in (3, 7, 2999)]


def test_values_stay_values(events):
    assert events.find("trace_id = ?", "t7")["amount"].to_pylist() == [decimal.Decimal("0.07")]
    assert events.count("trace_id = ?", "x' OR TRUE OR '") == 0
    assert events.count("trace_id LIKE ? AND amount < ?", "t1_", decimal.Decimal("0.12")) == 2
    assert events.count("user_id = ?", np.int64(IDS[0])) == 1
    assert events.count("user_id = ?", IDS[0] + 1) == 0
    assert events.count("ts = ?", np.datetime64("2024-11-01T00:00:03.000000000")) == 1
    assert events.count("ts = ?", pd.Timestamp("2024-11-01T01:00:03.000000001+01:00")) == 0
    assert events.count("trace_id = ?", None) == 0


@pytest.mark.parametrize(
    "keys",
    [
        [*IDS, None, 2**70],
        set(IDS),
        IDS + list(range(100_000)),
        np.array(IDS),
        np.array(IDS, dtype=np.uint64),
        pd.Series([*IDS, None], dtype="Int64"),
        pd.Series([*IDS, float("nan")], dtype=object),
        pd.Series(IDS, dtype="category"),
        pd.Index(IDS),
        pd.Series([str(each) for each in IDS]),
        pa.chunked_array([IDS[:1], [None], IDS[1:]], pa.int64()),
    ],
    ids=lambda keys: f"{type(keys).__name__}-{getattr(keys, 'dtype', len(keys))}",
)
def test_lookup(events, keys):
    assert sorted(events.lookup("user_id", keys)["user_id"].to_pylist()) == IDS


def test_numpy_keys_keep_their_zero_bytes(tmp_path):
    pq.write_table(pa.table({"digest": [b"\x01", b"\x01\x00\x02"]}), tmp_path / "a.parquet")

    found = winnow.open(tmp_path).lookup("digest", np.array([b"\x01\x00\x02"]))

    assert found["digest"].to_pylist() == [b"\x01\x00\x02"]


def test_lookup_with_more(events, events_folder):
    found = events.lookup("user_id", pa.array(IDS), "amount > ?", 0.03, columns=["trace_id", "_file", "_row"])

    assert found["trace_id"].to_pylist() == ["t7", "t2999"]
    for row in found.to_pylist():
        assert pq.read_table(row["_file"])["trace_id"][row["_row"]].as_py() == row["trace_id"]
    assert events.lookup("user_id", []).schema == events.schema
    assert events.find(order_by="ts DESC", limit=2)["trace_id"].to_pylist() == ["t2999", "t2996"]


def test_reports(events):
    assert events.might_contain("user_id", np.array([IDS[0], IDS[0] + 1])) == [True, False]
    assert [Path(each).parent.name for each in events.files("user_id = ?", IDS[1])] == ["day=2024-11-02"]
    assert events.status()["rows"] == 3000
    explanation = events.explain("user_id = ?", IDS[1])
    assert "in 1 of 3 files" in repr(explanation)
    assert "<th>row groups</th>" in explanation._repr_html_()


def test_errors_are_one_line(events):
    for wrong, words in [
        (lambda: events.find("user = 1"), "There is no column"),
        (lambda: events.find("user_id = ?"), "no value is given"),
        (lambda: events.find("user_id = ?", 1, 2), "1 question marks for 2 values"),
        (lambda: events.find("user_id = ?", object()), "no value of type object"),
        (lambda: events.lookup("trace_id", "t7"), "Put it in brackets"),
        (lambda: events.lookup("user_id", pa.array([[1]])), "A key cannot be"),
        (lambda: events.find(limit=-1), "limit must be"),
        (lambda: events.might_contain("ts", [1]), "index"),
        (lambda: events.create_index(), "No column is given"),
        (lambda: events.create_index("user_id", "ts", name="both"), "only one index"),
        (lambda: winnow.connect("127.0.0.1"), "must start with http://"),
        (lambda: winnow.connect("http://127.0.0.1"), "has no token"),
        (lambda: winnow.connect("http://127.0.0.1", token="two\nlines"), "no token has"),
    ]:
        with pytest.raises(winnow.UsageError, match=words) as caught:
            wrong()
        assert "\n" not in str(caught.value)
    assert events.count() == 3000


def test_batches_go_to_other_libraries(events):
    assert pa.table(events.batches("amount < 1")).num_rows == 100
    with events.batches(columns=["user_id"]) as batches:
        assert pa.schema(batches).names == ["user_id"]
        assert next(iter(batches))["user_id"][0].as_py() == FIRST_ID
    assert events.count() == 3000


def test_threads(events):
    with concurrent.futures.ThreadPoolExecutor(8) as threads:
        found = threads.map(lambda n: events.find("trace_id = ?", f"t{n}")["user_id"].to_pylist(), range(200))
        assert list(found) == [[FIRST_ID + 2 * n] for n in range(200)]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_fork(events):
    def asks_rightly(snapshot, first):
        return all(snapshot.count("user_id < ?", FIRST_ID + 2 * n) == n for n in range(first, first + 40))

    with events.snapshot() as snapshot:
        child = os.fork()
        if child == 0:
            try:
                right = asks_rightly(snapshot, 100)
                snapshot.close()
                os._exit(0 if right else 1)
            finally:
                os._exit(2)
        assert asks_rightly(snapshot, 0)
        assert os.waitpid(child, 0)[1] == 0
        assert snapshot.count() == 3000


def test_a_snapshot_keeps_its_files(tmp_path):
    table = winnow.open(write_events(tmp_path / "t"))
    with table.snapshot() as snapshot:
        pq.write_table(pa.table({"trace_id": ["new"]}), tmp_path / "t/day=2024-11-01/part-1.parquet")
        assert (snapshot.count(), table.count()) == (3000, 3001)
        pq.write_table(pa.table({"trace_id": ["other"]}), tmp_path / "t/day=2024-11-01/part-0.parquet")
        with pytest.raises(winnow.TableChangedError):
            snapshot.find()
    with pytest.raises(winnow.WinnowError, match="no longer kept"):
        snapshot.count()


def test_an_unfinished_file_is_left_out_only_when_asked(tmp_path):
    write_events(tmp_path, days=1)
    (tmp_path / "open.parquet").write_bytes(next(tmp_path.rglob("*.parquet")).read_bytes()[:-100])

    with pytest.raises(winnow.WinnowError, match="skip_unfinished=True"):
        winnow.open(tmp_path).count()
    with pytest.warns(Warning, match=r"Left out .*open\.parquet"):
        assert winnow.open(tmp_path, skip_unfinished=True).count() == 1000


def test_upkeep(tmp_path, monkeypatch):
    write_events(tmp_path / "t")
    monkeypatch.chdir(tmp_path)
    table = winnow.open("t", index_dir="index")
    steps = set()

    report = table.create_index("user_id,trace_id", progress=lambda step, done, total: steps.add(step))

    assert report["rows_indexed"] == 3000
    assert any("Indexing" in step for step in steps)
    assert table.might_contain("user_id,trace_id", [(IDS[0], "t3"), (IDS[0], "t4")]) == [True, False]
    pairs = pd.DataFrame({"user_id": IDS[:2], "trace_id": ["t4", "t7"]})
    assert table.might_contain("user_id,trace_id", pairs) == [False, True]
    pq.write_table(pa.table({"user_id": [1], "trace_id": ["new"]}), "t/day=2024-11-01/part-1.parquet")
    assert table.refresh()["files_indexed"] == 1
    for file in Path("index").iterdir():
        file.write_bytes(bytes(file.stat().st_size))
    with pytest.warns(winnow.WinnowWarning):
        assert table.count("user_id = 1 AND trace_id = 'new'") == 1
    with pytest.raises(winnow.WinnowError, match="missing"):
        winnow.open("missing")


def test_a_failure_in_mid_stream_is_never_a_short_result(tmp_path):
    folder = write_events(tmp_path / "t", days=3, rows=5000)
    last = folder / "day=2024-11-03/part-0.parquet"
    damaged = bytearray(last.read_bytes())
    damaged[4:2000] = bytes(1996)
    last.write_bytes(damaged)

    with serving(folder) as address:
        for table in (winnow.open(folder), winnow.connect(address)):
            with pytest.raises(winnow.WinnowError, match=r"Cannot read .*2024-11-03"):
                table.find()
            with pytest.raises(winnow.WinnowError, match="Cannot read"):
                pa.RecordBatchReader.from_batches(table.schema, table.batches()).read_all()
        with pytest.raises(winnow.UsageError, match="only reads"):
            winnow.connect(address).refresh()
        with pytest.raises(winnow.WinnowError, match="token"):
            winnow.connect(address, token="wrong")
    piped = subprocess.run(
        [sys.executable, "-m", "winnow", "find", folder, "TRUE", "--format=arrow"], capture_output=True
    )
    assert piped.returncode == 1
    with pytest.raises((pa.ArrowInvalid, OSError)):
        pa.ipc.open_stream(piped.stdout).read_all()


def test_a_delta_table_has_only_the_files_of_its_log(tmp_path):
    for name in ("live", "orphan"):
        pq.write_table(pa.table({"name": [name]}), tmp_path / f"{name}.parquet")
    schema = {"type": "struct", "fields": [{"name": "name", "type": "string", "nullable": True, "metadata": {}}]}
    table = {"id": "t", "format": {"provider": "parquet", "options": {}}, "schemaString": json.dumps(schema)}
    file = {"path": "live.parquet", "size": (tmp_path / "live.parquet").stat().st_size, "modificationTime": 0}
    actions = [
        {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}},
        {"metaData": {**table, "partitionColumns": [], "configuration": {}}},
        {"add": {**file, "partitionValues": {}, "dataChange": True}},
    ]
    (tmp_path / "_delta_log").mkdir()
    (tmp_path / f"_delta_log/{0:020}.json").write_text("\n".join(map(json.dumps, actions)))

    assert winnow.open(tmp_path).find(order_by="name").to_pylist() == [{"name": "live"}]

    removal = {"remove": {"path": "live.parquet", "dataChange": True}}
    (tmp_path / f"_delta_log/{1:020}.json").write_text(json.dumps(removal))
    first = winnow.open(tmp_path, as_of=0, index_root=tmp_path / "_indexes")
    first.create_index("name")
    assert (first.count(), winnow.open(tmp_path).count()) == (1, 0)
    assert winnow.open(tmp_path, as_of=dt.datetime(2200, 1, 1, tzinfo=dt.timezone.utc)).count() == 0
    assert list((tmp_path / "_indexes").rglob("*.keys"))
    assert not (tmp_path / "_winnow").exists()


def test_a_table_is_named_in_a_catalog(tmp_path):
    schema = {"type": "struct", "fields": [{"id": 1, "name": "id", "required": False, "type": "long"}]}
    metadata = {"format-version": 1, "location": str(tmp_path), "last-updated-ms": 1, "last-column-id": 1}
    (tmp_path / "0.metadata.json").write_text(json.dumps({**metadata, "schema": schema, "partition-spec": []}))
    with contextlib.closing(sqlite3.connect(tmp_path / "catalog.db")) as database, database:
        columns = "catalog_name, table_namespace, table_name, metadata_location, previous_metadata_location"
        database.execute(f"CREATE TABLE iceberg_tables ({columns})")
        location = str(tmp_path / "0.metadata.json")
        database.execute("INSERT INTO iceberg_tables VALUES ('default', 'shop', 'events', ?, NULL)", [location])
    (tmp_path / "lake.properties").write_text(f"type=jdbc\nuri=jdbc:sqlite:{tmp_path}/catalog.db")

    assert winnow.open("shop.events", catalog=tmp_path / "lake.properties").schema.names == ["id"]


def test_the_readme(tmp_path):
    example = re.search(r"(?s)```python\n(.*?)```", (Path(__file__).parents[2] / "README.md").read_text())[1]
    (tmp_path / "data/events").mkdir(parents=True)
    rows = {"trace_id": ["e102b2519ef3c347", "other"], "user_id": [42, 43]}
    pq.write_table(pa.table(rows), tmp_path / "data/events/part-0.parquet")

    printed = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)

    assert "e102b2519ef3c347" in printed
    assert "other" not in printed
