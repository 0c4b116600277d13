"""The life of the private process. Each test runs a Python of its own."""

import os
import signal
import stat
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import COMMAND, serving

import winnow

START = """
import os, signal, sys, threading, time, winnow
table = winnow.open(sys.argv[1])
process = table._link._process
"""


def python(program, table, **options):
    command = [sys.executable, "-W", "error", "-c", START + textwrap.dedent(program), table]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state != "" and not state.startswith("Z")


@pytest.fixture(scope="module")
def huge(tmp_path_factory):
    """2.6 GB of text in a few hundred kB."""
    folder = tmp_path_factory.mktemp("huge")
    texts = pa.DictionaryArray.from_arrays(pa.array([n % 2 for n in range(26_000)]), ["a" * 10_000, "b" * 10_000])
    for file in range(10):
        pq.write_table(pa.table({"n": range(file, 260_000, 10), "text": texts}), folder / f"{file}.parquet")
    return folder


def test_it_is_private_and_ends_when_python_is_killed(events_folder):
    with python("print(process.pid, table._link._path, flush=True); time.sleep(600)", events_folder) as parent:
        pid, socket = parent.stdout.readline().split()
        assert stat.S_IMODE(Path(socket).parent.stat().st_mode) == 0o700
        assert is_running(pid)
        parent.kill()
    eventually(lambda: not is_running(pid))
    assert not Path(socket).parent.exists()


def test_it_starts_again_after_it_was_killed(events_folder):
    program = "process.kill(); process.wait(); print(table.count())"
    with python(program, events_folder, stderr=subprocess.STDOUT) as parent:
        assert parent.stdout.read() == "3000\n"


def test_ctrl_c_cancels_one_call(huge):
    program = """
        def open_files():
            folder = f"/proc/{process.pid}/fd"
            return [os.path.realpath(f"{folder}/{each}") for each in os.listdir(folder)]

        def is_reading():
            try:
                return any(each.endswith(".parquet") for each in open_files())
            except OSError:
                return is_reading()

        def interrupt():
            while not is_reading():
                time.sleep(0.01)
            os.killpg(0, signal.SIGINT)

        # A shell starts a background job with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt).start()
        try:
            # Each pattern looks at all the text, so this would take hours.
            table.count(" OR ".join(f"text LIKE '%a_{n}%'" for n in range(60)))
        except KeyboardInterrupt:
            while is_reading():
                time.sleep(0.01)
            print(table.count("n < 7"), process.poll())
    """
    if not os.path.isdir("/proc/self/fd"):
        pytest.skip("Needs /proc to see that the work has stopped.")
    with python(program, huge, start_new_session=True) as parent:
        try:
            assert parent.communicate(timeout=120)[0] == "7 None\n"
        finally:
            parent.send_signal(signal.SIGKILL)


def test_a_result_of_ten_times_the_heap_streams(huge, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_OPTS", "-Xmx256m")
    with python("print(sum(batch['text'].nbytes for batch in table.batches()))", huge) as parent:
        assert int(parent.stdout.read()) > 2_600_000_000
    with serving(huge) as address:
        assert sum(map(len, winnow.connect(address).batches("n < 60000"))) == 60_000
    subprocess.check_call([*COMMAND, "find", huge, "n < 40000", "--order-by", "n DESC", "-o", tmp_path / "out.parquet"])
    assert pq.read_table(tmp_path / "out.parquet", columns=["n"])["n"].to_pylist() == list(range(39_999, -1, -1))


def test_a_missing_java_is_one_line(events_folder, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", "/no/such/jdk")
    with python("", events_folder, stderr=subprocess.STDOUT) as parent:
        assert "WinnowError: Winnow did not start: There is no /no/such/jdk" in parent.stdout.read()
