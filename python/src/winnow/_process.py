"""Winnow as a private process of this Python. `dev.winnow.cli.serve.Frames` describes what the two say."""

import atexit
import contextlib
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import threading
import warnings
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pyarrow as pa

from winnow import _request
from winnow._errors import WinnowError, WinnowWarning, error_of
from winnow._link import Link, Pool, Progress, Stream

_HEADER = struct.Struct(">cI")
_END_OF_ARROW = b"\xff\xff\xff\xff\0\0\0\0"
_ENDED = "Winnow's process has ended, perhaps for lack of memory. The next call starts a new one."


def command() -> list[str]:
    """The command line that this package carries, or else the one on the PATH."""
    carried = Path(__file__).parent / "cli" / "bin" / "winnow"
    if carried.exists():
        return ["bash", str(carried)]
    found = shutil.which("winnow")
    if found is None:
        raise WinnowError("There is no winnow command on the PATH. Put it there, or install the wheel that carries it.")
    return [found]


class _Connection:
    def __init__(self, path: str) -> None:
        self.owner = os.getpid()
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(None)
        self.reader = self.socket.makefile("rb", 1 << 16)
        try:
            self.socket.connect(path)
        except OSError:
            self.close()
            raise

    def read(self, length: int) -> bytes:
        data: bytes = self.reader.read(length)
        if len(data) < length:
            raise ConnectionError
        return data

    def close(self) -> None:
        if self.owner == os.getpid():
            # A forked child may hold the socket too, and Winnow would then not see it close.
            with contextlib.suppress(OSError):
                self.socket.shutdown(socket.SHUT_RDWR)
        self.reader.close()
        self.socket.close()


class Process(Link):
    """Starts on first use, and again if it has ended. It ends when this Python and all its forks have."""

    def __init__(self, schemes: frozenset[str]) -> None:
        super().__init__()
        self._schemes = schemes
        self._pool = Pool(_Connection.close)
        self._starting = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._path = ""
        os.register_at_fork(after_in_child=self._after_fork)
        atexit.register(self._let_go)

    def _after_fork(self) -> None:
        self._starting = threading.Lock()

    def _let_go(self) -> None:
        """Winnow ends by itself once no process holds its standard input, so a fork can go on using it."""
        self._pool.clear()
        if self._process is not None and self._process.stdin is not None:
            self._process.stdin.close()
            self._process.poll()
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ResourceWarning)
                self._process = None

    def _start(self) -> None:
        self._let_go()
        # In a session of its own, it is spared the terminal's Ctrl-C, which is meant for one call.
        self._process = subprocess.Popen(
            [*command(), "backend", *(f"{scheme}://" for scheme in sorted(self._schemes))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        assert self._process.stdout is not None
        last = "It printed nothing."
        with self._process.stdout as lines:
            for line in map(os.fsdecode, lines):
                if line.startswith("listening "):
                    self._path = line.removeprefix("listening ").removesuffix("\n")
                    return
                # The first start takes a while, and the launcher says why.
                print(line, end="", file=sys.stderr)
                last = line.strip().removeprefix("winnow: ")
        self._process.wait()
        raise WinnowError(f"Winnow did not start: {last}")

    def _connect(self) -> _Connection:
        with self._starting:
            try:
                if self._path:
                    return _Connection(self._path)
            except (ConnectionRefusedError, FileNotFoundError):
                self._path = ""
            self._start()
            return _Connection(self._path)

    def _send(self, body: bytes) -> _Connection:
        message = len(body).to_bytes(4, "big") + body
        connection, _ = self._pool.send(self._connect, lambda each: each.socket.sendall(message))
        return connection

    def _frames(self, body: bytes) -> Generator[tuple[bytes, Any], None, None]:
        """Arrow's messages, progress and the result. Leaving before the result hangs up, which cancels the work."""
        connection = None
        try:
            connection = self._send(body)
            while True:
                kind, length = _HEADER.unpack(connection.read(_HEADER.size))
                payload = connection.read(length)
                if kind in b"RE":
                    self._pool.give_back(connection)
                    connection = None
                    break
                if kind == b"W":
                    warnings.warn(json.loads(payload)["warning"], WinnowWarning, stacklevel=4)
                else:
                    yield kind, payload
        except ConnectionError:
            raise WinnowError(_ENDED) from None
        finally:
            if connection is not None:
                connection.close()
        answer = json.loads(payload)
        if kind == b"E":
            raise error_of(answer["status"], answer)
        yield kind, answer

    def ask(self, endpoint: str, fields: dict[str, Any], keys: Any = None, progress: Progress | None = None) -> Any:
        with contextlib.closing(self._frames(_request.body({**fields, "endpoint": endpoint}, keys))) as frames:
            for kind, payload in frames:
                if kind == b"R":
                    return payload
                if progress is not None:
                    step = json.loads(payload)
                    progress(step["step"], step["done"], step["total"])

    def stream(self, fields: dict[str, Any], keys: Any) -> Stream:
        with contextlib.closing(self._frames(_request.body({**fields, "endpoint": "arrow"}, keys))) as frames:
            schema = pa.ipc.read_schema(pa.py_buffer(next(frames)[1]))
            yield schema
            for kind, message in frames:
                if kind == b"A" and message != _END_OF_ARROW:
                    yield pa.ipc.read_record_batch(pa.py_buffer(message), schema)


_processes: dict[frozenset[str], Process] = {}


def process_for(*locations: str | None) -> Process:
    """All local tables share one process. The clients of remote stores load only into one that needs them."""
    schemes = frozenset(each.partition("://")[0].lower() for each in locations if each and "://" in each) - {"file"}
    return _processes.get(schemes) or _processes.setdefault(schemes, Process(schemes))
