import contextlib
import datetime
import os
import weakref
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from winnow._batches import Batches
from winnow._errors import UsageError
from winnow._http import Server
from winnow._link import Link, Progress
from winnow._process import process_for
from winnow._reports import Explanation, ProgressLine


class _Queries:
    """The queries that a table and a snapshot both answer.

    A predicate is SQL, in which each `?` stands for the next of the parameters. Where a method takes `column` and
    `keys`, a row must also have one of those keys in that column.
    """

    def __init__(self, link: Link, naming: dict[str, Any], viewing: dict[str, Any], microseconds: bool) -> None:
        self._link = link
        #: The fields of a request that say which table is meant.
        self._naming = naming
        #: Those fields, and the ones that say how to read it: the time zone, and the snapshot if there is one.
        self._viewing = viewing
        self._microseconds = microseconds

    def _query(self, predicate: str, parameters: tuple[Any, ...], column: str | None) -> dict[str, Any]:
        return {**self._viewing, "predicate": predicate, "parameters": parameters or None, "column": column}

    @property
    def schema(self) -> pa.Schema:
        return self.find("FALSE").schema

    def find(
        self,
        predicate: str = "TRUE",
        *parameters: Any,
        columns: Sequence[str] | None = None,
        order_by: str | None = None,
        limit: int | None = None,
    ) -> pa.Table:
        """The matching rows, in file order unless `order_by` gives another, such as `"ts DESC, id"`.

        Beside columns and struct fields, `columns` takes `"*"`, `"_file"` and `"_row"`.
        """
        with self.batches(predicate, *parameters, columns=columns, order_by=order_by, limit=limit) as batches:
            return batches.read_all()

    def lookup(
        self,
        column: str,
        keys: Any,
        predicate: str = "TRUE",
        *parameters: Any,
        columns: Sequence[str] | None = None,
        order_by: str | None = None,
        limit: int | None = None,
    ) -> pa.Table:
        """The rows that have one of the keys: a list, or an array of NumPy, pandas or Arrow. A null finds no row."""
        with self.batches(
            predicate, *parameters, column=column, keys=keys, columns=columns, order_by=order_by, limit=limit
        ) as batches:
            return batches.read_all()

    def batches(
        self,
        predicate: str = "TRUE",
        *parameters: Any,
        column: str | None = None,
        keys: Any = None,
        columns: Sequence[str] | None = None,
        order_by: str | None = None,
        limit: int | None = None,
    ) -> Batches:
        """Like `find` and `lookup`, for a result that need not fit in memory."""
        fields = self._query(predicate, parameters, column)
        fields.update(columns=columns, order_by=order_by, limit=limit, microseconds=self._microseconds or None)
        return Batches(self._link.stream(fields, keys))

    def count(self, predicate: str = "TRUE", *parameters: Any, column: str | None = None, keys: Any = None) -> int:
        return int(self._link.ask("find", {**self._query(predicate, parameters, column), "count": True}, keys)["count"])

    def explain(
        self, predicate: str = "TRUE", *parameters: Any, column: str | None = None, keys: Any = None
    ) -> Explanation:
        """What the query would read, and why. It reads no data pages."""
        return Explanation(self._link.ask("explain", self._query(predicate, parameters, column), keys))

    def files(
        self, predicate: str = "TRUE", *parameters: Any, column: str | None = None, keys: Any = None
    ) -> list[str]:
        """The files that may hold a match."""
        return list(self._link.ask("files", self._query(predicate, parameters, column), keys)["files"])

    def might_contain(self, column: str, keys: Any) -> list[bool]:
        """For each key, False if the column's index proves it absent. The key of an index on `"a,b"` is a tuple."""
        return list(self._link.ask("check", {**self._viewing, "column": column}, keys)["maybe"])


class Snapshot(_Queries):
    """A table's files as they were at one moment. Its queries list nothing, so they are the quickest."""

    def __init__(self, link: Link, naming: dict[str, Any], viewing: dict[str, Any], microseconds: bool) -> None:
        _release_abandoned(link)
        kept = link.ask("snapshot", viewing)
        super().__init__(link, naming, {**viewing, **kept}, microseconds)
        self._abandon = weakref.finalize(self, link.abandoned.append, {**naming, **kept, "owner": os.getpid()})

    def close(self) -> None:
        """Lets Winnow forget it. Dropping the last reference does so too, a little later."""
        self._abandon()
        _release_abandoned(self._link)

    def __enter__(self) -> "Snapshot":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def _release_abandoned(link: Link) -> None:
    with contextlib.suppress(IndexError):
        while True:
            fields = link.abandoned.pop()
            # After a fork, the snapshot is still the parent's.
            if fields.pop("owner") == os.getpid():
                link.ask("release", fields)


class Table(_Queries):
    """A table of Parquet or ORC files, from `open` or `connect`.

    Each query sees the files as they are then. Threads and forked processes may share a table.
    """

    def snapshot(self) -> Snapshot:
        return Snapshot(self._link, self._naming, self._viewing, self._microseconds)

    def status(self) -> dict[str, Any]:
        """The report of `winnow status --format json`."""
        return dict(self._link.ask("status", self._naming))

    def create_index(
        self,
        *columns: str,
        name: str | None = None,
        fpp: float | None = None,
        prefix: int | None = None,
        where: str | None = None,
        progress: Progress | None = None,
    ) -> dict[str, Any]:
        """Builds one index for each column, with the options and the report of `winnow index`.

        `progress` is called with a step's name, the work done and its total. Without it, a terminal or a notebook
        shows a bar.
        """
        if not columns:
            raise UsageError("No column is given. Name the columns to index, as in create_index('user_id').")
        if name is not None and len(columns) > 1:
            raise UsageError("A name fits only one index. Give one column with it, or leave the name out.")
        options = {"columns": columns, "name": name, "fpp": fpp, "prefix": prefix, "where": where}
        return self._build("index", options, progress)

    def refresh(self, *, where: str | None = None, progress: Progress | None = None) -> dict[str, Any]:
        """Indexes new and changed files. Queries are right without it, but read those files in full."""
        return self._build("refresh", {"where": where}, progress)

    def _build(self, endpoint: str, options: dict[str, Any], progress: Progress | None) -> dict[str, Any]:
        with contextlib.closing(ProgressLine()) as line:
            return dict(self._link.ask(endpoint, {**self._viewing, **options}, progress=progress or line))

    def __repr__(self) -> str:
        return f"<winnow.Table {self._naming.get('location') or self._naming.get('table') or 'of a server'}>"


def open(
    location: str | os.PathLike[str],
    *,
    index_dir: str | os.PathLike[str] | None = None,
    index_root: str | os.PathLike[str] | None = None,
    as_of: int | str | datetime.date | None = None,
    catalog: str | os.PathLike[str] | None = None,
    cache: str | None = None,
    skip_unfinished: bool = False,
    time_zone: str | None = None,
    microseconds: bool = False,
) -> Table:
    """Opens a table at a path, `s3://...` or `hdfs://...`, or by its name in the catalog that a file describes.

    The options are those of `winnow find`.
    """
    table = _absolute(location) if catalog is None else os.fspath(location)
    paths = {"index_dir": index_dir, "index_root": index_root, "catalog": catalog}
    places = {name: _absolute(path) for name, path in paths.items() if path is not None}
    naming = {
        "location": table,
        "as_of": None if as_of is None else str(as_of),
        "cache": cache,
        "skip_unfinished": skip_unfinished or None,
        **places,
    }
    # The launcher loads the client of Redis together with that of S3, and a catalog may name any store.
    link = process_for(table, *places.values(), "s3://" if cache or catalog else None)
    return _checked(Table(link, naming, {**naming, "time_zone": time_zone}, microseconds))


def connect(
    address: str,
    table: str | None = None,
    *,
    token: str | None = None,
    time_zone: str | None = None,
    microseconds: bool = False,
) -> Table:
    """A table of a running `winnow serve`, by the address that it printed. Its indexes cannot be changed."""
    return _checked(
        Table(Server(address, token), {"table": table}, {"table": table, "time_zone": time_zone}, microseconds)
    )


def _checked(table: Table) -> Table:
    """A wrong location or token should fail where it is given."""
    table.snapshot().close()
    return table


def _absolute(location: str | os.PathLike[str]) -> str:
    """Winnow's process keeps the working directory that it started in."""
    text = os.fspath(location)
    return text if "://" in text else os.path.join(os.getcwd(), os.path.expanduser(text))
