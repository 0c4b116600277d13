from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from winnow._link import Stream


class Batches:
    """A result of any size, as record batches that can be read once. Winnow works only a little ahead of the reader.

    pandas, Polars, DuckDB and pyarrow take it as it is. Closing or dropping it stops the query.
    """

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self.schema: pa.Schema = next(stream)

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        return self._stream

    def read_all(self) -> pa.Table:
        """The rows that have not been read yet."""
        return pa.Table.from_batches(list(self._stream), self.schema)

    def __arrow_c_schema__(self) -> Any:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return pa.RecordBatchReader.from_batches(self.schema, self._stream).__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        self._stream.close()

    def __enter__(self) -> "Batches":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()
