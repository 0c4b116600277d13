"""The tests use the installed package, and the `winnow` command that it uses."""

import contextlib
import datetime
import decimal
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import winnow

COMMAND = [sys.executable, "-m", "winnow"]
FIRST_ID = 2**62 + 1


def write_events(folder, days=3, rows=1000):
    """Ids that a float cannot hold, dealt to the files in turn, so that only an index can rule a file out."""
    for day in range(days):
        numbers = range(day, days * rows, days)
        start = datetime.datetime(2024, 11, 1 + day, tzinfo=datetime.timezone.utc)
        table = pa.table(
            {
                "user_id": [FIRST_ID + 2 * n for n in numbers],
                "trace_id": [f"t{n}" for n in numbers],
                "ts": [start + datetime.timedelta(seconds=n) for n in numbers],
                "amount": pa.array([decimal.Decimal(n) / 100 for n in numbers], pa.decimal128(9, 2)),
            }
        )
        (folder / f"day={start.date()}").mkdir(parents=True)
        pq.write_table(table, folder / f"day={start.date()}" / "part-0.parquet")
    return folder


@contextlib.contextmanager
def serving(*tables):
    with subprocess.Popen([*COMMAND, "serve", *tables], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def events_folder(tmp_path_factory):
    folder = write_events(tmp_path_factory.mktemp("tables") / "events")
    winnow.open(folder).create_index("user_id", "trace_id")
    return folder


@pytest.fixture(scope="session", params=["open", "connect"])
def events(request, events_folder):
    if request.param == "open":
        yield winnow.open(events_folder)
    else:
        with serving(events_folder) as address:
            yield winnow.connect(address)
