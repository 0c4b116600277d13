package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;
import static dev.winnow.bench.data.Workload.EVENTS_LARGE;
import static dev.winnow.bench.data.Workload.EVENTS_ORC;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Lake;
import dev.winnow.bench.data.LakeFormat;
import dev.winnow.bench.data.Logs;
import dev.winnow.bench.data.Shape;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.data.Workloads;
import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.suite.Subject.Asked;
import dev.winnow.bench.suite.Subject.Text;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/** Tables that nothing was tuned for, and the questions to ask of each. */
final class Shapes {
    /** Shorter than elsewhere, since four contenders warm the same code. */
    private static final Duration WARM_UP = Duration.ofSeconds(2);

    /** Multiplying by one prime modulo another scatters the row numbers, and keeps them unique. */
    private static final String SCATTERED = "(%s * 2654435761 %% 4294967311)";

    private static final String KEY = SCATTERED.formatted("i");
    private static final String OTHER = SCATTERED.formatted("(i + 7)");
    private static final String COLUMNS = "i AS seq, " + OTHER + " AS other, ";

    private static final String MD5_OF_ZERO = "cfcd208495d565ef66e7dff9f98764da";

    private static final int LOG_FILES = 4;
    private static final int LAKE_FILES = 10;

    private final Setup setup;
    private final Trial trial;

    /** What a suite measures on each table. */
    interface Trial {
        List<Result> run(Subject subject) throws Exception;
    }

    private interface Source {
        Subject open(String name) throws Exception;
    }

    Shapes(Setup setup, Trial trial) {
        this.setup = setup;
        this.trial = trial;
    }

    List<Case> cases() {
        String wide = IntStream.range(0, 497)
                .mapToObj(column -> "(hash(i, " + column + ") >> 32)::BIGINT AS c" + column)
                .collect(Collectors.joining(", "));
        String hex = "md5(i::VARCHAR)";
        return List.of(
                shape("ten-rows", name -> appended(name, 1, 10)),
                shape("events", name -> workload(name, EVENTS, EVENTS, Shapes::warm)),
                shape(
                        "500-columns",
                        name -> generated(name, 100_000, KEY + " AS id, " + wide, Shapes::id, Optional.empty())),
                shape(
                        "long-strings",
                        name -> generated(
                                name,
                                100_000,
                                "repeat(lpad(" + KEY + "::VARCHAR, 10, '0'), 1000) AS id",
                                row -> "id = '" + longString(row) + "'",
                                Optional.of(new Text("id", longString(50_000))))),
                shape(
                        "one-common-key",
                        name -> generated(
                                name,
                                1_000_000,
                                "if(i % 2 = 0, 0, " + KEY + ") AS id",
                                row -> "id = 0",
                                Optional.empty())),
                shape("tiny-files", name -> appended(name, 20_000, 50)),
                shape(
                        "one-5-GB-file",
                        name -> generated(
                                name,
                                65_000_000,
                                KEY + " AS id, " + hex + " AS a, reverse(" + hex + ") AS b",
                                Shapes::id,
                                Optional.of(new Text("a", MD5_OF_ZERO)))),
                shape("orc-zstd", name -> workload(name, EVENTS_ORC, EVENTS_LARGE, Shapes::warm)),
                shape("cold-cache", name -> workload(name, EVENTS_LARGE, EVENTS_LARGE, this::cold)));
    }

    /** Small tables of the kinds that have suites of their own. */
    List<Case> logsAndLakes() {
        return List.of(
                shape("logs", this::logs),
                shape("iceberg", name -> lake(name, LakeFormat.ICEBERG)),
                shape("delta", name -> lake(name, LakeFormat.DELTA)));
    }

    List<Case> withLogsAndLakes() {
        return Stream.concat(cases().stream(), logsAndLakes().stream()).toList();
    }

    private Case shape(String name, Source source) {
        return new Case(name, () -> trial.run(source.open(name)));
    }

    private static String longString(long row) {
        return "%010d".formatted(scattered(row)).repeat(1000);
    }

    private static long scattered(long row) {
        return row * 2654435761L % 4294967311L;
    }

    private static String id(long row) {
        return "id = " + scattered(row);
    }

    private static Question anyRow(long rows, LongFunction<String> where) {
        return random -> new Query(where.apply(random.nextLong(rows)), List.of(), Optional.empty());
    }

    private static Asked ofEvents(long rows) {
        String url = Events.row(rows / 2).get(7).toString();
        return new Asked(
                "event_id",
                Key.EVENT_ID.among(rows),
                anyRow(rows, Key.TRACE_ID.condition()),
                Optional.of(new Text("url", StringUtils.substringAfterLast(url, "example.com/"))));
    }

    /** DuckDB cannot read ORC, so it may be given the same rows in other files. */
    private Subject workload(String name, Workload table, Workload forDuckDb, UnaryOperator<Contender> condition)
            throws Exception {
        Workloads workloads = setup.workloads();
        String format = table == EVENTS_ORC ? "orc" : "parquet";
        return new Subject(
                name,
                workloads.directory(table),
                format,
                workloads.files(forDuckDb),
                ofEvents(table.rows()),
                condition);
    }

    private Subject appended(String name, int files, long rowsPerFile) throws Exception {
        return kept(name, table -> Shape.EVENTS.append(table, 0, files, rowsPerFile), ofEvents(files * rowsPerFile));
    }

    private Subject generated(String name, long rows, String columns, LongFunction<String> lookup, Optional<Text> text)
            throws Exception {
        String query = "SELECT " + COLUMNS + columns + " FROM range(" + rows + ") t(i)";
        return kept(
                name,
                table -> DuckDb.write(query, Files.createDirectories(table).resolve("all.parquet")),
                new Asked("id", anyRow(rows, lookup), anyRow(rows, row -> "other = " + scattered(row + 7)), text));
    }

    private Subject kept(String name, Workloads.Maker maker, Asked asked) throws Exception {
        Path table = setup.workloads().inUse(setup.workloads().kept("shape-" + name, maker));
        return new Subject(name, table, "parquet", files(table), asked, Shapes::warm);
    }

    private Subject logs(String name) throws Exception {
        Path table = setup.workloads().logs(LOG_FILES);
        long rows = LOG_FILES * Logs.ROWS_PER_FILE;
        Asked asked = new Asked(
                "session",
                anyRow(rows, seq -> "session = '" + Logs.session(seq) + "'"),
                anyRow(rows, seq -> "email = '" + Logs.email(seq) + "'"),
                Optional.of(new Text("message", Logs.requestId(rows / 2))));
        return new Subject(name, table, "parquet", files(table), asked, Shapes::warm);
    }

    private Subject lake(String name, LakeFormat format) throws Exception {
        Lake lake = Lake.of(format, LAKE_FILES, setup.root(), setup.workloads());
        Path table = setup.workloads().inUse(lake.own(false));
        return new Subject(name, table, format.word(), files(lake.directory()), ofEvents(lake.rows()), Shapes::warm);
    }

    private static Contender warm(Contender contender) {
        return new Contender(contender.name(), contender.question(), WARM_UP, contender.engine());
    }

    /** Has GNU dd drop the table and the indexes from the page cache before each query. */
    private Contender cold(Contender warm) {
        return new Contender(warm.name(), warm.question(), WARM_UP, query -> {
            List<Path> files = new ArrayList<>(setup.workloads().files(EVENTS_LARGE));
            files.addAll(files(setup.workloads().scratch()));
            for (Path file : files) {
                Processes.run(List.of("dd", "if=" + file, "iflag=nocache", "count=0", "status=none"));
            }
            return warm.engine().answer(query);
        });
    }

    private static List<Path> files(Path directory) {
        return FileUtils.listFiles(directory.toFile(), null, true).stream()
                .map(File::toPath)
                .sorted()
                .toList();
    }
}
