"""The Python side of `bench/run python`. It answers as `dev.winnow.bench.measure.Worker` describes."""

import glob
import sys
import time

import pyarrow.compute as pc
import pyarrow.dataset as ds

import winnow


def spell(value):
    """As Java spells the values of an event."""
    if not hasattr(value, "isoformat"):
        return str(value)
    precision = "milliseconds" if value.microsecond else "seconds" if value.second else "minutes"
    return value.replace(tzinfo=None).isoformat(timespec=precision)


def all_rows(table):
    return sorted("\t".join(map(spell, row.values())) for row in table.to_pylist())


def totals(table):
    return [f"{table.num_rows}\t{pc.sum(table['user_id'])}\t{pc.sum(pc.binary_length(table['url']))}"]


def main(location, index):
    snapshot = winnow.open(location, index_dir=index).snapshot()
    # pyarrow keeps its listing and every footer, as Winnow does.
    dataset = ds.dataset(sorted(glob.glob(f"{location}/*.parquet")))
    for fragment in dataset.get_fragments():
        fragment.ensure_complete_metadata()
    ways = {
        "key": (lambda key: snapshot.find("event_id = ?", int(key)), all_rows),
        "pyarrow": (lambda key: dataset.to_table(filter=pc.field("event_id") == int(key)), all_rows),
        "newest": (lambda predicate: snapshot.find(predicate, order_by="ts DESC", limit=20), all_rows),
        "export": (snapshot.find, totals),
    }
    for line in sys.stdin:
        way, argument = line.strip().split(" ", 1)
        ask, describe = ways[way]
        start = time.perf_counter_ns()
        table = ask(argument)
        nanos = time.perf_counter_ns() - start
        rows = describe(table)
        del table
        print(nanos, len(rows), *rows, sep="\n", flush=True)


main(*sys.argv[1:])
