"""Look rows up in Parquet and ORC files through Winnow's indexes, and get them as Arrow."""

from winnow._batches import Batches
from winnow._errors import TableChangedError, UsageError, WinnowError, WinnowWarning
from winnow._reports import Explanation
from winnow._table import Snapshot, Table, connect, open

__all__ = [
    "Batches",
    "Explanation",
    "Snapshot",
    "Table",
    "TableChangedError",
    "UsageError",
    "WinnowError",
    "WinnowWarning",
    "connect",
    "open",
]
