package dev.winnow.cli;

import static dev.winnow.cli.Winnow.winnow;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Gate;
import dev.winnow.Predicate;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.cli.Winnow.Result;
import dev.winnow.cli.output.FormulaGuard;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever is printed finds its row again. {@code -Dseed=N} draws other values. */
class RoundTripTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROWS = 12;
    private static final String ZONE = "Europe/Berlin";
    private static final String IN_ZONE = "--time-zone=" + ZONE;

    /** 02:30 on a day when Berlin's clocks skip that time. */
    private static final long SKIPPED_MILLIS = 1_711_852_200_000L;

    private static final List<String> PIECES = List.of(
            "", "a", "v", "41", "5", " ", ",", ";", "|", "\t", "\n", "\r\n", "\"", "'", "\\", "\\n", "=", "-", "@",
            "X'41'", "E'a'", "NULL", "\0", "\u00A0", "\u3000", "\uFEFF", "\uFFFD", "\u202E", "é", "🙂");

    /** A column's declaration, and what it holds: extremes first, then random values. */
    private record Stored(String declaration, List<Object> extremes, Function<Random, Object> random) {
        @Override
        public String toString() {
            return declaration;
        }
    }

    private static final Stored BIGINT = longs("");
    private static final Stored DOUBLE = new Stored(
            "double v",
            List.of(Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE),
            random -> Double.longBitsToDouble(random.nextLong()));
    private static final Stored FLOAT =
            new Stored("float v", List.of(0.1f, Float.MAX_VALUE), random -> Float.intBitsToFloat(random.nextInt()));
    private static final Stored ALL_NULL = new Stored("double v", List.of(), random -> "null");
    private static final Stored STRING = new Stored(
            "binary v (STRING)",
            List.of(text("=1+1"), text("'=x"), text(""), Binary.fromConstantByteArray(new byte[] {'Z', 'o', -21})),
            RoundTripTest::text);
    private static final Stored BINARY =
            new Stored("binary v", List.of(text(""), text("text")), random -> bytes(random, random.nextInt(17)));
    private static final Stored UUID =
            new Stored("fixed_len_byte_array(16) v (UUID)", List.of(), random -> bytes(random, 16));
    private static final Stored DATE = ints("(DATE)");
    private static final Stored LOCAL = longs("(TIMESTAMP(MILLIS,false))");
    private static final Stored INSTANT = longs("(TIMESTAMP(MICROS,true))");
    private static final Stored DECIMAL =
            new Stored("fixed_len_byte_array(15) v (DECIMAL(35,9))", List.of(), random -> bytes(random, 15));
    private static final Stored BOOLEAN = new Stored("boolean v", List.of(), Random::nextBoolean);

    @TempDir
    Path directory;

    static Stream<List<Stored>> tables() {
        Stream<Stored> plain = Stream.of(
                BOOLEAN,
                ints(""),
                BIGINT,
                longs("(INTEGER(64,false))"),
                ints("(DECIMAL(9,9))"),
                DECIMAL,
                FLOAT,
                DOUBLE,
                new Stored("fixed_len_byte_array(2) v (FLOAT16)", List.of(), random -> bytes(random, 2)),
                BINARY,
                UUID,
                DATE,
                ints("(TIME(MILLIS,true))"),
                longs("(TIME(NANOS,false))"),
                LOCAL,
                INSTANT,
                longs("(TIMESTAMP(NANOS,true))"));
        return Stream.concat(
                plain.map(List::of),
                Stream.of(
                        List.of(STRING, STRING, STRING),
                        List.of(BIGINT, DOUBLE),
                        List.of(FLOAT, DECIMAL),
                        List.of(BINARY, STRING),
                        List.of(BIGINT, STRING),
                        List.of(ALL_NULL, STRING),
                        List.of(FLOAT, STRING, BOOLEAN),
                        List.of(UUID, BINARY),
                        List.of(DATE, LOCAL, INSTANT),
                        List.of(DATE, BIGINT)));
    }

    @ParameterizedTest
    @MethodSource("tables")
    void everyPrintedValueFindsItsRow(List<Stored> files) throws IOException {
        write(files);
        findsRowsByLiterals();
        findsRowsByKeyFiles(false);
        winnow("index", directory, "v").lines();
        findsRowsByLiterals();
        findsRowsByKeyFiles(true);
        findsRowsByServedValues();
    }

    private void findsRowsByLiterals() throws IOException {
        Snapshot snapshot = snapshot();
        List<String> table =
                print("table").lines().stream().skip(2).map(String::strip).toList();
        List<String> json = print("jsonl").json("/v");
        List<String> csv;
        try (CSVParser parser = CSVParser.parse(print("csv").out(), CSVFormat.RFC4180)) {
            csv = parser.stream().skip(1).map(record -> record.get(0)).toList();
        }
        try (Rows rows = snapshot.plan(Predicate.parse("v IS NOT NULL")).rows()) {
            int i = 0;
            for (Row row : rows) {
                boolean bare = table.get(i).startsWith("E'");
                String unguarded = Objects.requireNonNullElse(FormulaGuard.unguarded(csv.get(i)), csv.get(i));
                for (String literal : List.of(
                        bare ? table.get(i) : DuckDb.literal(table.get(i)),
                        DuckDb.literal(json.get(i)),
                        DuckDb.literal(unguarded))) {
                    assertFinds(snapshot, Predicate.parse("v = " + literal), row);
                }
                assertFinds(snapshot, Predicate.equal("v", row.get("v")), row);
                i++;
            }
            assertThat(i).isGreaterThanOrEqualTo(ROWS);
        }
    }

    private static void assertFinds(Snapshot snapshot, Predicate predicate, Row row) {
        try (Rows rows = snapshot.plan(predicate).rows(List.of("n"))) {
            assertThat(rows.stream().map(found -> found.get(0)))
                    .as("seed %d: %s", SEED, predicate)
                    .contains(row.get("n"));
        }
    }

    private void findsRowsByKeyFiles(boolean indexed) {
        List<String> all = winnow("find", directory, "v IS NOT NULL", "--columns", "n", "--format", "csv")
                .lines();
        for (Result printed : List.of(
                print("table"),
                print("csv"),
                winnow("find", directory, "v IS NOT NULL", "--format", "csv", IN_ZONE),
                winnow("find", directory, "v IS NOT NULL", "--format", "csv", "--verbatim", IN_ZONE))) {
            Winnow reader = new Winnow().withInput(printed.out().getBytes(UTF_8));
            Result found = reader.run(
                    "find", directory, "--keys", "-", "--column", "v", "--columns", "n", "--format", "csv", IN_ZONE);
            assertThat(found.out().lines())
                    .as("seed %d: %s%s", SEED, found.err(), printed.out())
                    .containsAll(all);
            if (indexed) {
                Result absent = reader.run("check", directory, "v", "--keys", "-", "--absent", IN_ZONE);
                assertThat(absent.status()).as(absent.err()).isZero();
                // In a column of text, the rule under a table's header could be a key.
                assertThat(absent.out()).as("seed %d", SEED).matches("(-+\n)?");
            }
        }
    }

    private void findsRowsByServedValues() throws IOException {
        Gate gate = snapshot().gate("v");
        try (Served served = new Served(directory)) {
            for (boolean text : List.of(false, true)) {
                Result rows =
                        served.post("find", Map.of("predicate", "v IS NOT NULL", "text", text, "time_zone", ZONE));
                List<String> keys = rows.json("/rows/*/v");
                Map<String, ?> lookup = Map.of("column", "v", "keys", keys, "time_zone", ZONE);
                assertThat(served.post("find", lookup).json("/rows/*/n"))
                        .isNotEmpty()
                        .isEqualTo(rows.json("/rows/*/n"));
                assertThat(served.post("check", lookup).json("/maybe/*")).containsOnly("true");
                assertThat(gate.mightContainEach(keys)).containsOnly(true);
            }
        }
    }

    private Snapshot snapshot() {
        return Table.open(directory.toString(), TableOptions.defaults().withTimeZone(ZoneId.of(ZONE)))
                .snapshot();
    }

    private Result print(String format) {
        return winnow("find", directory, "v IS NOT NULL", "--columns", "v", "--format", format, IN_ZONE);
    }

    private void write(List<Stored> files) throws IOException {
        Random random = new Random(SEED);
        int n = 0;
        for (Stored stored : files) {
            MessageType schema = MessageTypeParser.parseMessageType(
                    "message m { required int32 n; optional " + stored.declaration + "; }");
            try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                            new LocalOutputFile(directory.resolve(n + ".parquet")))
                    .withConf(new PlainParquetConfiguration())
                    .withType(schema)
                    .build()) {
                for (int i = 0; i < ROWS; i++) {
                    Group row = new SimpleGroup(schema).append("n", n++);
                    append(row, i < stored.extremes.size() ? stored.extremes.get(i) : stored.random.apply(random));
                    writer.write(row);
                }
            }
        }
    }

    /** Any other value leaves the field null. */
    private static void append(Group row, Object value) {
        if (value instanceof Integer number) {
            row.add("v", number);
        } else if (value instanceof Long number) {
            row.add("v", number);
        } else if (value instanceof Float number) {
            row.add("v", number);
        } else if (value instanceof Double number) {
            row.add("v", number);
        } else if (value instanceof Boolean truth) {
            row.add("v", truth);
        } else if (value instanceof Binary bytes) {
            row.add("v", bytes);
        }
    }

    private static Stored ints(String annotation) {
        List<Object> extremes = List.of(Integer.MIN_VALUE, Integer.MAX_VALUE, -1, 86_400_000, 93_600_000);
        return new Stored("int32 v " + annotation, extremes, random -> random.nextInt() >> random.nextInt(32));
    }

    private static Stored longs(String annotation) {
        List<Object> extremes = List.of(Long.MIN_VALUE, Long.MAX_VALUE, 9_007_199_254_740_993L, SKIPPED_MILLIS);
        return new Stored("int64 v " + annotation, extremes, random -> random.nextLong() >> random.nextInt(64));
    }

    private static Binary text(Random random) {
        return text(String.join(
                "",
                random.ints(1 + random.nextInt(3), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .toList()));
    }

    private static Binary text(String text) {
        return Binary.fromString(text);
    }

    private static Binary bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Binary.fromConstantByteArray(bytes);
    }
}
