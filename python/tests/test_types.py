"""Random tables of every type come out of Python, Arrow and Parquet as pyarrow reads them."""

import datetime
import decimal
import random
import struct
import subprocess
import uuid

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
import pytest
from conftest import COMMAND

import winnow

IN_BOTH = [
    *(pa.bool_(), pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.float32(), pa.float64(), pa.string(), pa.binary()),
    *(pa.date32(), pa.timestamp("ns"), pa.timestamp("ns", "UTC")),
    *(pa.decimal128(9, 2), pa.decimal128(18, 0), pa.decimal128(38, 10)),
]
IN_PARQUET = [
    *IN_BOTH,
    *(pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64(), pa.float16(), pa.binary(3), pa.uuid(), pa.null()),
    *(pa.time32("ms"), pa.time64("us"), pa.time64("ns"), pa.duration("s"), pa.duration("ns")),
    *(pa.timestamp("ms"), pa.timestamp("us", "Europe/Berlin"), pa.timestamp("ns", "+05:30")),
    *(pa.decimal256(40, 3), pa.decimal256(76, 20)),
]


def nested(rng, scalars, depth):
    if depth == 0:
        # pyarrow cannot build a UUID inside another type from Python's values.
        return rng.choice([each for each in scalars if each != pa.uuid()])
    child = nested(rng, scalars, rng.randrange(depth))
    return rng.choice(
        [
            pa.list_(child),
            pa.map_(rng.choice([pa.string(), pa.int32()]), child),
            pa.struct([("a", child), ("b c", nested(rng, scalars, depth - 1))]),
        ]
    )


def value(rng, kind, nulls):
    t = pa.types
    if kind == pa.null() or rng.random() < nulls:
        return None
    if t.is_map(kind):
        keys = {value(rng, kind.key_type, 0) for _ in range(rng.randrange(4))}
        return [(key, value(rng, kind.item_type, nulls)) for key in sorted(keys)]
    if t.is_list(kind):
        return [value(rng, kind.value_type, nulls) for _ in range(rng.randrange(4))]
    if t.is_struct(kind):
        return {field.name: value(rng, field.type, nulls) for field in kind}
    if t.is_integer(kind):
        least = -(2 ** (kind.bit_width - 1)) if t.is_signed_integer(kind) else 0
        return least + rng.choice([0, 2**kind.bit_width - 1, rng.getrandbits(kind.bit_width)])
    if t.is_floating(kind):
        drawn = struct.unpack({16: "e", 32: "f", 64: "d"}[kind.bit_width], rng.randbytes(kind.bit_width // 8))[0]
        return rng.choice([drawn, drawn, -0.0, float("inf"), float("nan")])
    if t.is_decimal(kind):
        most = 10**kind.precision - 1
        return decimal.Decimal(f"{rng.choice([most, -most, -1, rng.randint(-most, most)])}e-{kind.scale}")
    if t.is_time(kind):
        return rng.randrange(86_400 * {"ms": 10**3, "us": 10**6, "ns": 10**9}[kind.unit])
    if t.is_timestamp(kind) or t.is_duration(kind):
        most = 2 * 10**9 * {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[kind.unit]
        return rng.randint(0 if kind in IN_BOTH else -most, most)
    if kind == pa.uuid():
        return rng.randbytes(16)
    return {
        pa.bool_(): rng.random() < 0.5,
        pa.string(): "".join(rng.choices("a\0'é中😀", k=rng.randrange(6))),
        pa.binary(): rng.randbytes(rng.randrange(5)),
        pa.binary(3): rng.randbytes(3),
        pa.date32(): rng.randint(-20_000, 2_000_000),
    }[kind]


def write_random_table(folder, seed):
    """Returns the table as pyarrow reads it."""
    rng = random.Random(seed)
    in_orc = seed % 4 == 3
    scalars = IN_BOTH if in_orc else IN_PARQUET
    kinds = scalars + [nested(rng, scalars, rng.randint(1, 3)) for _ in range(8)]
    folder.mkdir()
    parts = []
    for file in range(rng.randint(1, 3)):
        rows = rng.choice([1, 70, 400])
        columns = {"n": pa.array([rng.randrange(50) for _ in range(rows)])}
        for number, kind in enumerate(kinds):
            nulls = rng.choice([0, 0.2, 0.2, 1])
            columns[f"c{number}"] = pa.array([value(rng, kind, nulls) for _ in range(rows)], kind)
        path = folder / f"{file}.{'orc' if in_orc else 'parquet'}"
        if in_orc:
            orc.write_table(pa.table(columns), path)
        else:
            pq.write_table(pa.table(columns), path, row_group_size=150, use_dictionary=rng.random() < 0.5)
        read = orc.read_table(path) if in_orc else pq.read_table(path)
        for position, (name, written) in enumerate(columns.items()):
            # Below a map, pyarrow's reader forgets the zones and durations that its writer noted.
            if read[name].type != written.type:
                assert "map<" in str(written.type)
                read = read.set_column(position, name, written)
        parts.append(read)
    return pa.concat_tables(parts)


def assert_same(actual, expected):
    assert actual.column_names == expected.column_names
    for name in expected.column_names:
        assert actual[name].type == expected[name].type, name
        # As text, NaN equals NaN, and the two zeros differ.
        assert repr(actual[name].to_pylist()) == repr(expected[name].to_pylist()), name
    actual.validate(full=True)


@pytest.mark.parametrize("seed", range(12))
def test_python_gets_what_pyarrow_reads(tmp_path, seed):
    expected = write_random_table(tmp_path / "t", seed)
    table = winnow.open(tmp_path / "t")

    assert_same(table.find(), expected)
    assert_same(table.find("n > ?", 50), expected.slice(0, 0))
    assert_same(table.find("n < ?", 9), expected.filter(pa.array([n < 9 for n in expected["n"].to_pylist()])))
    order = [("n", "descending"), ("c7", "ascending"), ("c14", "descending")]
    assert_same(table.find(order_by="n DESC, c7, c14 DESC"), expected.sort_by(order))
    assert_same(table.find(order_by="n DESC, c7, c14 DESC", limit=5), expected.sort_by(order).slice(0, 5))


@pytest.mark.parametrize("seed", range(100, 104))
def test_exports_hold_what_pyarrow_reads(tmp_path, seed):
    expected = write_random_table(tmp_path / "t", seed)
    find = [*COMMAND, "find", tmp_path / "t", "TRUE"]

    assert_same(pa.ipc.open_stream(subprocess.check_output([*find, "--format", "arrow"])).read_all(), expected)
    subprocess.check_call([*find, "--output", tmp_path / "out.parquet"])
    exported = pq.read_table(tmp_path / "out.parquet")
    pq.write_table(expected, tmp_path / "peer.parquet")
    assert_same(exported, pq.read_table(tmp_path / "peer.parquet"))


@pytest.mark.parametrize("seed", range(200, 203))
def test_every_value_finds_its_rows_again(tmp_path, seed):
    expected = write_random_table(tmp_path / "t", seed)
    table = winnow.open(tmp_path / "t")

    for field in expected.schema:
        if not (pa.types.is_nested(field.type) or pa.types.is_duration(field.type) or field.type == pa.null()):
            keys = expected[field.name]
            rows = len(keys) - keys.null_count
            assert table.count(column=field.name, keys=keys) == rows, field
            # Python's times have no nanoseconds.
            if field.type != pa.time64("ns"):
                assert table.count(column=field.name, keys=keys.to_pylist()) == rows, field
                assert table.count(f"{field.name} IN (?)", keys.to_pylist()) == rows, field


def test_files_of_different_types_give_the_widest(tmp_path):
    moment = datetime.datetime(2024, 1, 2, 3, 4, 5)
    narrow = {
        "n": pa.array([1], pa.int8()),
        "at": pa.array([moment], pa.timestamp("ms")),
        "d": [decimal.Decimal("1.5")],
    }
    wide = {"n": [2**60], "at": pa.array([1], pa.timestamp("ns")), "d": [7], "s": [{"id": str(uuid.UUID(int=1))}]}
    pq.write_table(pa.table(narrow), tmp_path / "0.parquet")
    pq.write_table(pa.table(wide), tmp_path / "1.parquet")

    found = winnow.open(tmp_path).find()

    assert found["n"].to_pylist() == [1, 2**60]
    assert found["at"].cast(pa.int64()).to_pylist() == [1_704_164_645 * 10**9, 1]
    assert found["d"].to_pylist() == [decimal.Decimal("1.5"), 7]
    assert found["s"].to_pylist() == [None, {"id": str(uuid.UUID(int=1))}]


def test_a_value_is_never_changed_to_fit(tmp_path):
    pq.write_table(pa.table({"n": [2**53 + 1], "wait": pa.array([1], pa.duration("s"))}), tmp_path / "0.parquet")
    pq.write_table(pa.table({"n": [0.5], "wait": pa.array([1], pa.duration("ms"))}), tmp_path / "1.parquet")
    table = winnow.open(tmp_path)

    assert table.find(columns=["wait"])["wait"].type == pa.int64()
    with pytest.raises(winnow.WinnowError, match="DOUBLE cannot hold the value 9007199254740993"):
        table.find()


def test_int96_reaches_the_year_9999_in_microseconds(tmp_path):
    end = datetime.datetime(9999, 12, 31, tzinfo=datetime.timezone.utc)
    table = pa.table({"until": [end]})
    pq.write_table(table, tmp_path / "other.parquet", use_deprecated_int96_timestamps=True)
    by_spark = table.replace_schema_metadata({"org.apache.spark.version": "4.1.0"})
    pq.write_table(by_spark, tmp_path / "spark.parquet", use_deprecated_int96_timestamps=True)

    with pytest.raises(winnow.WinnowError, match="Ask for microseconds"):
        winnow.open(tmp_path / "other.parquet").find()
    assert winnow.open(tmp_path / "other.parquet", microseconds=True).find()["until"].to_pylist() == [end]
    assert winnow.open(tmp_path / "spark.parquet").find()["until"].to_pylist() == [end]
