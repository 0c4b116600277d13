package dev.winnow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.testing.CheckedTable;
import dev.winnow.testing.Corpus;
import dev.winnow.testing.DuckDb;
import dev.winnow.testing.OrcRows;
import dev.winnow.testing.Sql;
import dev.winnow.testing.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scans and looks up other writers' files. DuckDB is the oracle for Parquet, and orc-core's record reader for ORC. */
class CorpusTest {
    /** The files that Winnow cannot read, and why. */
    private static final Map<String, String> UNREADABLE = Map.of(
            "parquet/bloom_filter.xxhash.bin",
            "a bare Bloom filter, not a data file",
            "others/no_columns.parquet",
            "it has no columns");

    /** Where DuckDB cannot read a file as it is, a query in the file's folder that gives the same rows. */
    private static final Map<String, String> ORACLE_QUERIES = Map.of(
            // DuckDB lacks the older LZ4 codec. These two files have twins in the newer one.
            "hadoop_lz4_compressed_larger.parquet",
            "FROM '%s/lz4_raw_compressed_larger.parquet'",
            "non_hadoop_lz4_compressed.parquet",
            "FROM '%s/lz4_raw_compressed.parquet'",
            // It cannot split fixed-length bytes. Each such column has a plain twin.
            "byte_stream_split_extended.gzip.parquet",
            """
            SELECT * REPLACE (float16_plain AS float16_byte_stream_split, flba5_plain AS flba5_byte_stream_split,
                decimal_plain AS decimal_byte_stream_split) FROM '%s/byte_stream_split_extended.gzip.parquet'""",
            // It adds a day to a negative time, and all of col33 are negative.
            "negative-timetz.parquet",
            "SELECT * REPLACE (epoch_ms(col32::TIME) AS col32, epoch_ms(col33::TIME) - 86400000 AS col33) FROM '%s/negative-timetz.parquet'",
            // It misreads a value that overflowed in Spark. The file's own notes say which was written.
            "int96_from_spark.parquet",
            "SELECT if(abs(year(a)) > 9999, TIMESTAMP '290000-12-30 23:00:00', a) FROM '%s/int96_from_spark.parquet'");

    /** A lookup's rows beyond these are only counted. */
    private static final int COMPARED_ROWS = 200;

    @TempDir
    Path indexDirectory;

    private final Map<Predicate, Lookup> lookups = new LinkedHashMap<>();
    private List<Column> columns = List.of();
    private long rowsSeen;

    static List<String> readableFiles() throws IOException {
        Path root = Corpus.resolve("");
        try (Stream<Path> files = Files.find(root, 2, (path, attributes) -> attributes.isRegularFile())) {
            return files.map(root::relativize)
                    .filter(path -> path.getNameCount() == 2)
                    .map(path -> path.getName(0) + "/" + path.getName(1))
                    .filter(name -> !name.endsWith("/README.md") && !UNREADABLE.containsKey(name))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("readableFiles")
    void agreesWithAnIndependentReader(String name) throws IOException {
        Path file = Corpus.resolve(name);
        Table table = Table.open(file.toString(), options());
        columns = table.snapshot().columns();
        compareScanAndSample(file, table);
        readIndependently(file, row -> lookups.values().forEach(lookup -> lookup.offer(row)));

        List<String> paths =
                lookups.values().stream().map(Lookup::path).distinct().toList();
        if (!paths.isEmpty()) {
            new CheckedTable(file, options()).index(paths.toArray(String[]::new));
        }
        for (TableOptions options : List.of(options(), options().withoutIndex())) {
            Snapshot snapshot = Table.open(file.toString(), options).snapshot();
            lookups.forEach((predicate, lookup) -> lookup.check(snapshot.plan(predicate), predicate.toString()));
        }
    }

    @Test
    void anUnreadableFileIsRefusedByName() {
        UNREADABLE.forEach((name, reason) -> {
            Path file = Corpus.resolve(name);
            assertThatThrownBy(
                            () -> Table.open(file.toString(), options())
                                    .snapshot()
                                    .plan(Predicate.all())
                                    .count(),
                            reason)
                    .isInstanceOf(WinnowException.class)
                    .hasMessageContaining(file.getFileName().toString());
        });
    }

    private TableOptions options() {
        return TableOptions.defaults().withIndexDirectory(indexDirectory.toString());
    }

    private void compareScanAndSample(Path file, Table table) throws IOException {
        Plan everything = table.snapshot().plan(Predicate.all());
        long count = everything.count();
        try (Rows rows = everything.rows()) {
            Iterator<Row> scan = rows.iterator();
            readIndependently(file, row -> {
                List<@Nullable Object> found = scan.next().values();
                if (!found.equals(row)) {
                    assertThat(Values.comparable(found)).as("row %d", rowsSeen).isEqualTo(Values.comparable(row));
                }
                if (count < 20 || rowsSeen % (count / 2) == 0 || rowsSeen == count - 1) {
                    for (int i = 0; i < row.size(); i++) {
                        sample(i, List.of(), false, row.get(i));
                    }
                }
                rowsSeen++;
            });
            assertThat(scan.hasNext()).as("more rows than the oracle").isFalse();
        }
        assertThat(count).isEqualTo(rowsSeen);
    }

    /** Adds a lookup for each primitive in the value, except in a list inside a list, which no predicate can reach. */
    private void sample(int column, List<String> steps, boolean isRepeated, @Nullable Object value) {
        if (value instanceof List<?> list) {
            list.stream().limit(isRepeated ? 0 : 2).forEach(element -> sample(column, steps, true, element));
        } else if (value instanceof Values.Struct struct) {
            struct.forEach((name, field) -> sample(column, then(steps, (String) name), isRepeated, field));
        } else if (value instanceof Map<?, ?> map) {
            sample(column, then(steps, "key"), isRepeated, new ArrayList<>(map.keySet()));
            sample(column, then(steps, "value"), isRepeated, new ArrayList<>(map.values()));
        } else if (value != null) {
            Lookup lookup = new Lookup(column, steps, value);
            lookups.put(
                    isRepeated ? Predicate.contains(lookup.path(), value) : Predicate.equal(lookup.path(), value),
                    lookup);
        }
    }

    private static List<String> then(List<String> steps, String step) {
        return Stream.concat(steps.stream(), Stream.of(step)).toList();
    }

    private void readIndependently(Path file, Consumer<List<@Nullable Object>> rows) throws IOException {
        String name = file.getFileName().toString();
        if (name.endsWith(".orc")) {
            OrcRows.read(file, rows);
            return;
        }
        String query = ORACLE_QUERIES.getOrDefault(name, "FROM '%s/" + name + "'");
        try (DuckDb duckDb = new DuckDb()) {
            for (List<@Nullable Object> row : duckDb.query(query.formatted(file.getParent()))) {
                for (int i = 0; i < row.size(); i++) {
                    if (columns.get(i).type().contains("WITH TIME ZONE")) {
                        row.set(i, asInstants(row.get(i)));
                    } else if (columns.get(i).type().equals("TIME") && row.get(i) instanceof Long millis) {
                        Duration time = Duration.ofMillis(millis);
                        row.set(i, time.isNegative() || time.toDays() > 0 ? time : LocalTime.MIDNIGHT.plus(time));
                    }
                }
                rows.accept(row);
            }
        }
    }

    /** DuckDB takes INT96 and the older timestamp annotations for wall-clock times. */
    private static @Nullable Object asInstants(@Nullable Object value) {
        if (value instanceof Values.Struct struct) {
            struct.replaceAll((name, field) -> asInstants(field));
        }
        return value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : value;
    }

    /** A stored value, and the oracle's rows that have it at the same path. */
    private final class Lookup {
        private final int column;
        private final List<String> steps;
        private final Object wanted;
        private final List<List<@Nullable Object>> firstRows = new ArrayList<>();
        private long count;

        Lookup(int column, List<String> steps, Object wanted) {
            this.column = column;
            this.steps = steps;
            this.wanted = wanted;
        }

        String path() {
            return Stream.concat(Stream.of(columns.get(column).name()), steps.stream())
                    .map(Sql::name)
                    .collect(joining("."));
        }

        void offer(List<@Nullable Object> row) {
            if (holds(row.get(column), 0) && ++count <= COMPARED_ROWS) {
                firstRows.add(Values.comparable(row));
            }
        }

        void check(Plan plan, String what) {
            assertThat(plan.count()).as(what).isPositive().isEqualTo(count);
            try (Stream<Row> rows = plan.rows().stream()) {
                List<List<@Nullable Object>> found = rows.limit(COMPARED_ROWS)
                        .map(row -> Values.comparable(row.values()))
                        .toList();
                CheckedTable.assertSameRows(what, found, firstRows);
            }
        }

        private boolean holds(@Nullable Object value, int step) {
            if (value instanceof List<?> list) {
                return list.stream().anyMatch(element -> holds(element, step));
            }
            if (value instanceof Values.Struct struct) {
                return holds(struct.get(steps.get(step)), step + 1);
            }
            if (value instanceof Map<?, ?> map) {
                return holds(new ArrayList<>(steps.get(step).equals("key") ? map.keySet() : map.values()), step + 1);
            }
            return Objects.deepEquals(value, wanted) || (isZero(value) && isZero(wanted));
        }

        private static boolean isZero(@Nullable Object value) {
            return value instanceof Number number && number.doubleValue() == 0;
        }
    }
}
