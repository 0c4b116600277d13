"""Turns Python's values into the body of a request. What they mean for a column is decided by Winnow."""

import datetime
import decimal
import json
import math
import uuid
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from winnow._errors import UsageError

#: Fewer keys than this are quicker as JSON.
_MANY_KEYS = 200

#: Arrow holds a list of one of these classes exactly. It would cut the nanoseconds off others, or guess their zone.
_ARROW_TYPES = {int: pa.int64(), str: pa.large_string(), bytes: pa.large_binary(), datetime.date: pa.date32()}


def body(fields: dict[str, Any], keys: Any = None) -> bytes:
    """JSON, or an Arrow stream of the keys whose schema carries that JSON. A field that is None is left out."""
    given = {name: value for name, value in fields.items() if value is not None}
    if keys is not None:
        keys = _keys(keys)
        if isinstance(keys, list):
            return _json({**given, "keys": keys})
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, keys.schema.with_metadata({"winnow": _json(given)})) as writer:
            writer.write_table(keys)
        return bytes(sink.getvalue())
    return _json(given)


def _json(fields: dict[str, Any]) -> bytes:
    return json.dumps({name: _spell(value) for name, value in fields.items()}, ensure_ascii=False).encode()


def _keys(keys: Any) -> Any:
    """A list, or a pyarrow table with a column for each part of a key."""
    if isinstance(keys, pa.Table | pa.RecordBatch):
        return pa.table(keys)
    if isinstance(keys, str | bytes | dict) or not isinstance(keys, Iterable):
        raise UsageError(f"The keys must be a list or an array, not one {type(keys).__name__}. Put it in brackets.")
    if hasattr(keys, "columns"):
        return pa.table({str(name): pa.array(keys[name]) for name in keys.columns})  # type: ignore[index]
    return _column(keys)


def _column(keys: Any) -> Any:
    if isinstance(keys, pa.Array | pa.ChunkedArray):
        return pa.table({"key": keys})
    if getattr(getattr(keys, "dtype", None), "kind", None) in ("S", "U"):
        keys = keys.tolist()  # Arrow would cut each of NumPy's strings at its first zero byte.
    if str(getattr(keys, "dtype", "object")) != "object":
        return pa.table({"key": pa.chunked_array(keys) if hasattr(keys, "__arrow_c_stream__") else pa.array(keys)})
    # Among other objects, pandas marks a missing one with NaN.
    values = list(keys.where(keys.notna(), None) if hasattr(keys, "notna") else keys)
    classes = set(map(type, values)) - {type(None)}
    if len(values) >= _MANY_KEYS and len(classes) == 1 and (arrow_type := _ARROW_TYPES.get(classes.pop())):
        try:
            return pa.table({"key": pa.array(values, arrow_type)})
        except OverflowError:
            pass  # JSON has integers of any size.
    return values


def _spell(value: Any) -> Any:
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_spell(each) for each in value]
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, float | decimal.Decimal):
        return {"number": str(decimal.Decimal(value))}
    if isinstance(value, bytes | bytearray | memoryview):
        return {"hex": value.hex()}
    if isinstance(value, uuid.UUID):
        return {"uuid": str(value)}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    for kind, name in ((datetime.datetime, "timestamp"), (datetime.date, "date"), (datetime.time, "time")):
        if isinstance(value, kind):
            return {name: value.isoformat()}  # type: ignore[attr-defined]
    return _spell_foreign(value)


def _spell_foreign(value: Any) -> Any:
    """A scalar or an array of Arrow, NumPy or pandas."""
    if isinstance(value, pa.Scalar):
        return _spell(value.as_py())
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if isinstance(value, pa.Array | pa.ChunkedArray) or getattr(value, "ndim", 0) == 1:
        return [_spell(each) for each in value]
    if kind == "M":
        # As a Python object, a time in nanoseconds would be a bare integer.
        return None if str(value) == "NaT" else {"timestamp": str(value)}
    if kind in ("b", "i", "u", "f"):
        return _spell(value.item())
    raise UsageError(f"Winnow takes no value of type {type(value).__name__}. Give a number, text, bytes, UUID or time.")
