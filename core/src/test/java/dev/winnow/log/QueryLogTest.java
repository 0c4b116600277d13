package dev.winnow.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.IndexSpec;
import dev.winnow.IndexStatus;
import dev.winnow.Predicate;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.Usage;
import dev.winnow.key.KeyScheme;
import dev.winnow.testing.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryLogTest {
    @TempDir
    static Path data;

    @TempDir
    Path own;

    @BeforeAll
    static void write() {
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("""
                    COPY (SELECT i % 10 AS part, i * 2 AS id, 'secret-' || i AS "odd name,%/:", MAP {'k' || i % 2: i} AS attrs
                          FROM range(50000) t(i)) TO '""" + data + "' (FORMAT PARQUET, PARTITION_BY part)");
        }
    }

    @ParameterizedTest
    @CsvSource({"TIME, 10:30:00", "TIMESTAMP, 2024-11-15 10:30:00"})
    void aZoneThatHoldsTheSameMillisecondIsNoFalsePositive(String type, String second) {
        Path file = own.resolve("times.parquet");
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("COPY (SELECT unnest([%1$s '%2$s.0001', %1$s '%2$s.0003']) AS t) TO '%3$s'"
                    .formatted(type, second, file));
        }
        Table table = Table.open(file.toString(), TableOptions.defaults().withQueryLog(own.resolve("log")));
        table.createIndex("t");

        assertThat(table.snapshot().plan("t = '" + second + ".0002'").count()).isZero();
        assertThat(table.usage().indexes()).containsEntry("t", new Usage.OfIndex(1, 0, 0));
    }

    @Test
    void recordsTheShapeAndCostButNoLiteral() throws IOException {
        Table table = open(own.resolve("log"));
        table.createIndex("id");
        long bytes;
        try (Rows rows = table.snapshot()
                .plan("id IN (7776, 7778, 7779) AND \"odd name,%/:\" LIKE 'secret-388%' AND attrs['k0'] > 1234")
                .rows()) {
            assertThat(rows.stream().count()).isEqualTo(1);
            bytes = rows.bytesRead();
        }

        Entry.Query query = log().read().of(Entry.Query.class).get(0);
        assertThat(query.shape().predicates())
                .containsExactlyInAnyOrder(
                        Shape.test(Shape.Operator.EQUAL, List.of("id"), 3, 0),
                        new Shape(
                                Shape.Operator.LIKE,
                                List.of("odd name,%/:"),
                                0,
                                10,
                                List.of(KeyScheme.of(List.of("ngrams")), KeyScheme.of(List.of("tokens"))),
                                List.of()),
                        Shape.test(Shape.Operator.RANGE, List.of("attrs", "value"), 0, 0),
                        Shape.test(Shape.Operator.EQUAL, List.of("attrs", "key"), 1, 0));
        assertThat(query.table().rows()).isEqualTo(50_000);
        assertThat(query.outcome().rowsMatched()).isEqualTo(1);
        assertThat(query.outcome().bytesRead()).isEqualTo(bytes);
        assertThat(query.indexBytes()).isPositive();
        for (Path file : files(own.resolve("log"))) {
            assertThat(Files.readString(file)).doesNotContain("secret", "k0", ":7776", ":1234");
        }
    }

    @Test
    void countsZonesReadInVainAndLogsEachWayOfQueryingOnce() {
        Snapshot snapshot = open(own.resolve("log")).snapshot();
        snapshot.plan("id = 5000").count();
        snapshot.plan("id = 5000").explain();
        snapshot.plan("id = 5000").files();
        try (Rows rows = snapshot.plan("id > 0").rows()) {
            rows.iterator().next();
        }

        List<Entry.Query> queries = log().read().of(Entry.Query.class);
        assertThat(queries).hasSize(3);
        assertThat(queries.get(0).outcome())
                .extracting("rowsRead", "rowsMatched", "zonesInVain")
                .containsExactly(50_000L, 1L, 9L);
        assertThat(queries.get(1).outcome()).isEqualTo(Entry.Outcome.UNSEEN);
    }

    @Test
    void observesTheFalsePositivesThatAreExpected() {
        Table table = open(own.resolve("log"));
        IndexStatus index = table.createIndex(List.of(IndexSpec.on("id").withFpp(0.9)), BuildOptions.defaults())
                .indexes()
                .get(0);
        Snapshot snapshot = table.snapshot();
        long named = 0;
        for (int start = 1_001; start < 81_000; start += 80) {
            // Odd ids are absent, and inside every file's bounds.
            int first = start;
            Predicate absent = Predicate.in(
                    "id", IntStream.range(0, 4).mapToObj(i -> first + 2 * i).toList());
            named += snapshot.plan(absent).explain().planned().files();
            snapshot.plan(absent).count();
        }
        snapshot.plan("id = 4 AND part = 1").count();

        Usage usage = table.usage();
        assertThat(usage.indexes().get("id")).isEqualTo(new Usage.OfIndex(1_001, 4_000, named));
        assertThat(named / 4_000.0).isCloseTo(index.wastedZones(), withinPercentage(30));
        assertThat(usage.buildBytesWritten()).isEqualTo(index.bytes());
        // Each query was spared nearly all that the build read.
        assertThat(usage.savedBytes()).isCloseTo(1_000 * usage.buildBytesRead(), withinPercentage(5));
    }

    @Test
    void creditsTheBloomIndexOnlyWithWhatPartitionsLeave() {
        Path many = own.resolve("many");
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("COPY (SELECT 100 + range % 48 AS part, range AS id FROM range(4800)) TO '" + many
                    + "' (FORMAT PARQUET, PARTITION_BY part)");
        }
        Table table = Table.open(many.toString(), TableOptions.defaults().withQueryLog(own.resolve("log")));
        table.createIndex("id");
        IntStream.range(0, 20)
                .forEach(unused ->
                        table.snapshot().plan("id = 2400 AND part < 124").count());

        assertThat(new QueryLog(own.resolve("log"), many.toString()).read().of(Entry.Query.class))
                .hasSize(20)
                .allSatisfy(query -> assertThat(query.unaided().files()).isBetween(20L, 28L));
    }

    @Test
    void theApiLogsOnlyWhenAskedAndABrokenLogFailsNothing() throws IOException {
        Table.open(data).snapshot().plan("id = 2").count();
        assertThat(new QueryLog(QueryLog.usualDirectory().orElseThrow(), data.toString())
                        .read()
                        .entries())
                .isEmpty();

        Table table = open(Files.createFile(own.resolve("file")).resolve("log"));
        table.createIndex("id");
        assertThat(table.snapshot().plan("id = 2").count()).isEqualTo(1);
        assertThat(table.usage().queries()).isZero();
    }

    @Test
    void isPrivateUnlessItsDirectoryIsShared() throws IOException {
        log().add(() -> new Entry.Check(1, "a"));
        assertThat(permissions(own.resolve("log"))).isEqualTo("rwx------");
        assertThat(permissions(files(own.resolve("log")).get(0))).isEqualTo("rw-------");

        Path shared = Files.createDirectory(own.resolve("shared"));
        Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwxr-x"));
        new QueryLog(shared, "t").add(() -> new Entry.Check(1, "a"));
        Path file = files(shared).get(0);
        assertThat(permissions(file)).isEqualTo("rw-r-----");

        Path victim = Files.createFile(own.resolve("victim"));
        Files.delete(file);
        Files.createSymbolicLink(file, victim);
        new QueryLog(shared, "t").add(() -> new Entry.Check(2, "a"));
        assertThat(victim).isEmptyFile();
    }

    @Test
    void settingsAndSpellings() throws IOException {
        assertThat(Stream.of("off", " OFF", "false", "s3://bucket/log").map(QueryLog::directory))
                .allMatch(Optional::isEmpty);
        log().add(() -> new Entry.Check(1, "a"));
        Path link = Files.createSymbolicLink(own.resolve("link"), data);
        for (String spelling : List.of(data + "/", "file:" + data, "file://" + data, link.toString())) {
            assertThat(new QueryLog(own.resolve("log"), spelling).read().entries())
                    .as(spelling)
                    .hasSize(1);
        }
        Files.delete(link);
    }

    @Test
    void processesAndThreadsLoseNoLineAndStayInBounds() throws Exception {
        List<Process> writers = new ArrayList<>();
        for (int writer = 0; writer < 2; writer++) {
            writers.add(new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Writer.class.getName(),
                            own.resolve("log").toString(),
                            data.toString())
                    .inheritIO()
                    .start());
        }
        for (Process writer : writers) {
            assertThat(writer.waitFor()).isZero();
        }
        assertThat(log().read().entries()).hasSize(2 * Writer.LINES);

        for (int round = 0; round < 3; round++) {
            Writer.main(new String[] {own.resolve("log").toString(), data.toString()});
        }
        assertThat(log().read().overflowed()).isTrue();
        assertThat(files(own.resolve("log")))
                .hasSize(2)
                .allSatisfy(file -> assertThat(Files.size(file)).isLessThan(LogFile.MAX_BYTES + 1_000));

        IntStream.range(0, LogFile.MAX_FILES + 20)
                .forEach(table -> new QueryLog(own.resolve("log"), "t" + table).add(() -> new Entry.Check(1, "a")));
        assertThat(files(own.resolve("log"))).hasSize(LogFile.MAX_FILES);
    }

    /** Two of these together nearly fill one file. */
    public static final class Writer {
        static final int LINES = 4_000;

        private Writer() {}

        public static void main(String[] args) {
            QueryLog log = new QueryLog(Path.of(args[0]), args[1]);
            LongStream.range(0, LINES)
                    .parallel()
                    .forEach(time -> log.add(() -> new Entry.Check(time, "x".repeat(230))));
        }
    }

    @Test
    void damagedLinesArePassedOverAndHugeConditionsStaySmall() throws IOException {
        Table table = open(own.resolve("log"));
        table.createIndex("id");
        table.snapshot()
                .plan(new Predicate.Or(IntStream.range(0, 500)
                        .mapToObj(i -> Predicate.equal("id", i).and(Predicate.equal("part", 1)))
                        .toList()))
                .count();
        Entry.Query query = log().read().of(Entry.Query.class).get(0);
        assertThat(query.shape()).hasToString("or:1:1,and:500:2,equal:0:0:part,equal:1:0:id");
        assertThat(Entry.parse(query.line())).isEqualTo(query);

        Random random = new Random(1);
        StringBuilder damaged = new StringBuilder();
        for (int i = 0; i < 3_000; i++) {
            StringBuilder line = new StringBuilder(query.line());
            int at = random.nextInt(line.length());
            line.replace(
                    at,
                    at + random.nextInt(4),
                    List.of("", "9", "-", ":", ",", " ", "/", "%", "\0", "999999999")
                            .get(random.nextInt(10)));
            damaged.append(line).append('\n');
        }
        Files.writeString(files(own.resolve("log")).get(0), damaged);
        assertThat(table.usage().queries()).isBetween(1L, 2_000L);
        assertThat(table.advise(AdviceOptions.defaults(), BuildOptions.defaults())
                        .bytesPerQuery())
                .isPositive();
    }

    private Table open(Path log) {
        return Table.open(
                data.toString(),
                TableOptions.defaults()
                        .withIndexDirectory(own.resolve("index").toString())
                        .withQueryLog(log));
    }

    private QueryLog log() {
        return new QueryLog(own.resolve("log"), data.toString());
    }

    private static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
