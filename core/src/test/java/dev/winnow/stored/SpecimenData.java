package dev.winnow.stored;

import static dev.winnow.testing.DataTypes.BIGINT;
import static dev.winnow.testing.DataTypes.BINARY;
import static dev.winnow.testing.DataTypes.BOOLEAN;
import static dev.winnow.testing.DataTypes.DATE;
import static dev.winnow.testing.DataTypes.DOUBLE;
import static dev.winnow.testing.DataTypes.FLOAT;
import static dev.winnow.testing.DataTypes.FLOAT16;
import static dev.winnow.testing.DataTypes.INT;
import static dev.winnow.testing.DataTypes.INT96;
import static dev.winnow.testing.DataTypes.SMALLINT;
import static dev.winnow.testing.DataTypes.STRING;
import static dev.winnow.testing.DataTypes.UUID;
import static dev.winnow.testing.DataTypes.character;
import static dev.winnow.testing.DataTypes.column;
import static dev.winnow.testing.DataTypes.decimal;
import static dev.winnow.testing.DataTypes.instant;
import static dev.winnow.testing.DataTypes.listOf;
import static dev.winnow.testing.DataTypes.mapOf;
import static dev.winnow.testing.DataTypes.structOf;
import static dev.winnow.testing.DataTypes.time;
import static dev.winnow.testing.DataTypes.timestamp;
import static dev.winnow.testing.DataTypes.unsigned;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.testing.Data;
import dev.winnow.testing.DataType;
import dev.winnow.testing.DataType.Member;
import dev.winnow.testing.DuckDb;
import dev.winnow.testing.Footers;
import dev.winnow.testing.OrcCoreWriter;
import dev.winnow.testing.ParquetJavaWriter;
import dev.winnow.testing.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** Writes the data files of the {@link Specimen} tables. In each, the column {@code seq} numbers the rows. */
final class SpecimenData {
    static final int GROUP_ROWS = 20;

    private static final int ROWS = 120;

    /** The row of the table of types in which every column but the first two is null. */
    private static final int ID_OF_NULLS = 7;

    /** The rows with the lowest ids have the odd values. */
    private record TypedColumn(String name, DataType type, IntFunction<@Nullable Object> usual, List<Object> odd) {
        TypedColumn(String name, DataType type, IntFunction<@Nullable Object> usual) {
            this(name, type, usual, List.of());
        }

        @Nullable
        Object value(int id) {
            return id < odd.size() ? odd.get(id) : id == ID_OF_NULLS ? null : usual.apply(id);
        }
    }

    private static final List<Object> ODD_INSTANTS = List.of(Instant.ofEpochSecond(-86_400, 999_999_000));

    private static final List<TypedColumn> IN_BOTH_FORMATS = List.of(
            new TypedColumn("small", SMALLINT, id -> -id),
            new TypedColumn(
                    "price",
                    decimal(9, 2),
                    id -> BigDecimal.valueOf(id * 100L + 25, 2),
                    decimals("0.00", "700.00", "-0.50")),
            new TypedColumn(
                    "wide",
                    decimal(38, 4),
                    id -> BigDecimal.valueOf(id).movePointRight(25).setScale(4),
                    decimals(
                            "1.5000",
                            "-9223372036854775808.0000",
                            "9223372036854775808.0000",
                            "-12345678901234567890.1230")),
            new TypedColumn("ratio", DOUBLE, id -> id + 0.5, List.of(-0.0, Double.NaN, -1.5, Double.NEGATIVE_INFINITY)),
            new TypedColumn("single", FLOAT, id -> id + 0.25f, List.of(0.1f)),
            new TypedColumn(
                    "code", STRING, id -> "c%03d-end".formatted(id), List.of("", "pad   ", "abcdé", "z".repeat(70))),
            new TypedColumn("raw", BINARY, id -> ("r" + id).getBytes(UTF_8), List.of(new byte[] {0, -1, ' '})),
            new TypedColumn("day", DATE, LocalDate.EPOCH::plusDays, List.of(LocalDate.of(1950, 1, 1))),
            new TypedColumn("at", instant(6), id -> Instant.ofEpochSecond(id, 1_000_000), ODD_INSTANTS),
            new TypedColumn("wall", timestamp(3), id -> LocalDateTime.ofEpochSecond(id, 0, ZoneOffset.UTC)),
            new TypedColumn("flag", BOOLEAN, id -> id % 2 == 0),
            new TypedColumn(
                    "tags", listOf(BIGINT), id -> Data.list(id, -id), List.of(List.of(), Data.list(1, null, 1))),
            new TypedColumn("attrs", mapOf(STRING, STRING), id -> Data.map("k" + id, "v")),
            new TypedColumn("person", structOf(column("name", STRING)), id -> Data.map("name", "p%03d".formatted(id))),
            new TypedColumn("a", INT, id -> id / 10),
            new TypedColumn("b", INT, id -> id % 10));

    private static final List<TypedColumn> IN_PARQUET = List.of(
            new TypedColumn(
                    "huge",
                    decimal(50, 2),
                    id -> BigDecimal.valueOf(id).movePointRight(42).setScale(2)),
            new TypedColumn("u32", unsigned(32), id -> 4_000_000_000L + id),
            new TypedColumn(
                    "u64",
                    unsigned(64),
                    id -> new BigDecimal("18446744073709551000").add(BigDecimal.valueOf(id)),
                    decimals("5")),
            new TypedColumn("half", FLOAT16, id -> id + 0.5f),
            new TypedColumn("uuid", UUID, id -> new java.util.UUID(0, id)),
            new TypedColumn("clock", time(6), id -> LocalTime.ofSecondOfDay(id).plusNanos(1_500_000)),
            new TypedColumn("nanos", instant(9), id -> Instant.ofEpochSecond(id, 1), ODD_INSTANTS),
            new TypedColumn(
                    "legacy",
                    INT96,
                    id -> Instant.ofEpochSecond(id, 1),
                    List.of(Instant.parse("9999-01-01T00:00:00.0019Z"))),
            new TypedColumn("nothing", INT, id -> null));

    private static final List<TypedColumn> IN_ORC =
            List.of(new TypedColumn("padded", character(8), id -> "c%03d".formatted(id)));

    /** Each rule of folding, trimming and cutting into terms has a string here. */
    private static final List<@Nullable Object> STRINGS = Data.list(
            "Ann@Example.COM",
            " \t\u00A0padded\u3000\uFEFF",
            "Timeout from /10.1.2.3:443 after 30s",
            "Die Stra\u00DFe in \u0130stanbul",
            "\u6771\u4EAC\u90FD\u6E0B\u8C37\u533A\u795E\u5357",
            "request 123e4567-e89b-12d3-a456-426614174000 failed",
            "to a.b-c_d+e@mail.example.org, @x",
            "fe80:0:1:2:3 12345.1.2.3 1.2-3.4 aa-bb-cc-dd",
            "\u039F\u0394\u039F\u03A3 \u03BF\u03B4\u03BF\u03C2 \u0131 \uFB01n \u212A e\u0301 \uD83D\uDE00x",
            // Unicode gave these a case, or assigned them, after version 13.
            "\u2C2F\u2C5F \uA7CB\u0264 \uD801\uDD70 a\u0870b",
            "abcd",
            "",
            null,
            new byte[] {'a', ' ', -1});

    /** The same for the rules of JSON paths. */
    private static final List<@Nullable Object> DOCUMENTS = Data.list(
            "{\"id\": 7, \"first name\": \" Ann \"}",
            "{\"id\": \"Order 66\", \"id\": \"again\"}",
            "{\"inner\": \"{\\\"items\\\": [\\\"x\\\"]}\"}",
            "{\"inner\": {\"items\": {\"0\": \"y\"}}}",
            "{\"id\": 1.5, \"id\": 2.0, \"id\": 1e2, \"id\": -0, \"id\": 0.1}",
            "{\"id\": 12345678.00, \"id\": 1.5E30, \"id\": \"3.50\", \"id\": 123456789012345678901234567890}",
            "{\"id\": null, \"id\": true, \"id\": \"\\u00c9\\n\"}",
            "{\"id\": {\"a\": 1}, \"id\": [1]}",
            "{\"id\": \"before the cut\", \"rest\": [",
            "{'id': 1}",
            "{\"id\": 1e999}",
            "{\"other\": " + "1".repeat(1001) + "}",
            "plain text",
            null);

    private SpecimenData() {}

    /** In no order, so that zone maps cannot stand in for an index. */
    static int id(int seq) {
        return seq * 53 % ROWS;
    }

    private static List<Object> decimals(String... numbers) {
        return Stream.of(numbers).<Object>map(BigDecimal::new).toList();
    }

    static void types(Path table) {
        Path parquet = new ParquetJavaWriter()
                .withoutPageIndex()
                .groupRows(GROUP_ROWS)
                .write(table.resolve("part=0/0.parquet"), half(0, IN_PARQUET));
        Footers.edit(
                parquet,
                footer -> footer.schema
                        .get(footer.schema.size() - 1)
                        .setLogicalType(LogicalType.UNKNOWN(new NullType()))
                        .unsetConverted_type());
        new OrcCoreWriter().groupRows(GROUP_ROWS).write(table.resolve("part=1/1.orc"), half(ROWS / 2, IN_ORC));
    }

    private static Data half(int first, List<TypedColumn> own) {
        List<TypedColumn> columns =
                Stream.concat(IN_BOTH_FORMATS.stream(), own.stream()).toList();
        List<Member> members = new ArrayList<>(List.of(column("seq", BIGINT), column("id", BIGINT)));
        columns.forEach(each -> members.add(column(each.name, each.type)));
        return new Data(members, new ArrayList<>()).rows(ROWS / 2, n -> {
            int id = id(first + n);
            List<@Nullable Object> row = new ArrayList<>(Data.list(first + n, id));
            columns.forEach(each -> row.add(each.value(id)));
            return row;
        });
    }

    /** Each row is a zone, since a zone gets no more keys after a doubtful value. */
    static void text(Path table) {
        Data data = Data.of(column("seq", BIGINT), column("s", STRING), column("doc", STRING))
                .rows(STRINGS.size(), seq -> Data.list(seq, STRINGS.get(seq), DOCUMENTS.get(seq)));
        new ParquetJavaWriter()
                .withoutPageIndex()
                .withoutStatistics()
                .groupRows(1)
                .write(table.resolve("0.parquet"), data);
    }

    /** Pages that are large enough for seek points: plain values, dictionaries, nulls, lists and both page versions. */
    static void pages(Path table) {
        new ParquetJavaWriter()
                .codec(CompressionCodecName.SNAPPY)
                .dictionaryBytes(1024)
                .write(table.resolve("0.parquet"), lines(0, 3000));
        new ParquetJavaWriter()
                .codec(CompressionCodecName.SNAPPY)
                .version2()
                .withoutChecksums()
                .withoutPageIndex()
                .write(table.resolve("1.parquet"), lines(3000, 1000));
        new ParquetJavaWriter()
                .codec(CompressionCodecName.GZIP)
                .dictionaryBytes(0)
                .write(table.resolve("2.parquet"), lines(4000, 500));
    }

    private static Data lines(int first, int rows) {
        return Data.of(column("seq", BIGINT), column("id", BIGINT), column("line", STRING), column("tags", listOf(INT)))
                .rows(rows, n -> Data.list(first + n, lineId(first + n), line(first + n), tags(first + n)));
    }

    static int lineId(int seq) {
        return seq * 53 % 4500;
    }

    static @Nullable String line(int seq) {
        return seq % 100 == 99 ? null : "a line that is long enough to fill a page: " + seq % 400;
    }

    static List<Long> tags(int seq) {
        List<Long> tags = new ArrayList<>();
        for (long i = 0; i < 6 + seq % 5; i++) {
            tags.add((seq + i) % 100);
        }
        return Collections.unmodifiableList(tags);
    }

    /** Field 2 was renamed between the two files, and the second has wrong statistics for it. */
    static void ids(Path table) throws IOException {
        for (int file = 0; file < 2; file++) {
            String name = file == 0 ? "uid" : "user_id";
            copy(
                    "SELECT seq, seq * 53 %% 120 AS %s, {name: 'P' || seq} AS person FROM range(%d, %d) AS t(seq)"
                            .formatted(name, file * GROUP_ROWS, (file + 1) * GROUP_ROWS),
                    table.resolve(file + ".parquet"),
                    ", FIELD_IDS {seq: 1, " + name + ": 2, person: {__duckdb_field_id: 3, name: 4}}");
        }
        Footers.edit(table.resolve("1.parquet"), footer -> {
            Statistics claimed = Footers.firstChunk(footer, 1).meta_data.statistics;
            claimed.setMax(claimed.getMin_value()).setMax_value(claimed.getMin_value());
        });
    }

    /** The keys of a VARIANT are those of the JSON that Winnow makes of it. The last file's value is doubtful. */
    static void variants(Path table) throws IOException {
        List<List<String>> files = List.of(
                List.of("7::TINYINT", "true", "1.50::DECIMAL(4,2)", "0.1::DOUBLE", "0.1::FLOAT", "'nan'::DOUBLE"),
                List.of(
                        "'text'",
                        "DATE '2024-11-15'",
                        "TIME '10:30:00'",
                        "UUID '123e4567-e89b-12d3-a456-426614174000'",
                        "[1]"),
                List.of("TIMESTAMP '2024-11-15 10:30:00'"));
        int seq = 0;
        for (int file = 0; file < files.size(); file++) {
            List<String> rows = new ArrayList<>();
            for (String value : files.get(file)) {
                rows.add("SELECT %d::BIGINT AS seq, {x: %s}::VARIANT AS v".formatted(seq++, value));
            }
            copy(String.join(" UNION ALL ", rows), table.resolve(file + ".parquet"), "");
        }
    }

    private static void copy(String query, Path file, String options) throws IOException {
        Files.createDirectories(file.getParent());
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute(
                    "COPY (" + query + ") TO " + Sql.string(file.toString()) + " (FORMAT parquet" + options + ")");
        }
    }
}
