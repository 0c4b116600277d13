"""What the two ways of reaching Winnow have in common."""

import collections
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

#: Hears of a build's step, and of how much of it is done of how much.
Progress = Callable[[str, int, int], None]

#: An Arrow schema, and then its record batches. Closing it early cancels the query.
Stream = Generator[Any, None, None]

Connection = TypeVar("Connection")
Sent = TypeVar("Sent")


class Link(ABC):
    """Sends requests. Any number of threads and forked processes may use one."""

    def __init__(self) -> None:
        #: The snapshots that nothing refers to any more. A finalizer may run anywhere, so it only notes them here.
        self.abandoned: collections.deque[dict[str, Any]] = collections.deque()

    @abstractmethod
    def ask(self, endpoint: str, fields: dict[str, Any], keys: Any = None, progress: Progress | None = None) -> Any:
        """The endpoint's answer, parsed from JSON."""

    @abstractmethod
    def stream(self, fields: dict[str, Any], keys: Any) -> Stream:
        """The rows of a query."""


class Pool(Generic[Connection]):
    """Idle connections. It takes no lock, which a fork could leave held, and gives a child none of its parent's."""

    def __init__(self, close: Callable[[Connection], None]) -> None:
        self._close = close
        self._idle: collections.deque[tuple[int, Connection]] = collections.deque()

    def send(self, connect: Callable[[], Connection], send: Callable[[Connection], Sent]) -> tuple[Connection, Sent]:
        """Sends on an idle connection, or else on a new one. The other end may have closed an idle one since."""
        while True:
            idle = self._take()
            connection = connect() if idle is None else idle
            try:
                return connection, send(connection)
            except BaseException as failure:
                self._close(connection)
                if idle is None or not isinstance(failure, ConnectionError):
                    raise

    def _take(self) -> Connection | None:
        while True:
            try:
                owner, connection = self._idle.pop()
            except IndexError:
                return None
            if owner == os.getpid():
                return connection
            self._close(connection)

    def give_back(self, connection: Connection) -> None:
        self._idle.append((os.getpid(), connection))

    def clear(self) -> None:
        while (connection := self._take()) is not None:
            self._close(connection)
