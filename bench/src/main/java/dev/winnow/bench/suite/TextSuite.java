package dev.winnow.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.bench.data.Logs;
import dev.winnow.bench.data.Shape;
import dev.winnow.bench.engine.Builder;
import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.engine.Lucene;
import dev.winnow.bench.engine.Spark;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageTypeParser;

/** Searches inside strings, against DuckDB's and Spark's scans and Lucene's index. */
public final class TextSuite {
    private static final String TOKENS = "tokens(message)";
    private static final String NGRAMS = "ngrams(message)";
    private static final String ORDER_ID = "get_json_object(body, '$.order.id')";

    private final Setup setup;
    private final int files;
    private final long rows;

    /** Each is built once in a run. */
    private final Map<List<String>, Winnow> indexes = new HashMap<>();

    public TextSuite(Setup setup, int shrink) {
        this.setup = setup;
        files = Logs.FILES / shrink;
        rows = files * Logs.ROWS_PER_FILE;
    }

    public List<Case> cases() {
        LongFunction<String> likeId = seq -> "message LIKE '%" + Logs.requestId(seq) + "%'";
        LongFunction<String> likePart =
                seq -> "message LIKE '%" + Logs.requestId(seq).substring(2, 14) + "%'";
        LongFunction<String> ilikeId =
                seq -> "message ILIKE '%" + Logs.requestId(seq).toUpperCase(Locale.ROOT) + "%'";
        return List.of(
                new Case(
                        "token/id",
                        () -> search("A rare token", TOKENS, 0, seq -> hasToken(Logs.requestId(seq)), likeId, 300)),
                new Case(
                        "token/address",
                        () -> search(
                                "An IP address",
                                TOKENS,
                                Logs.FIRST_WITH_ADDRESS,
                                seq -> hasToken(Logs.address(seq)),
                                seq -> "message LIKE '%/" + Logs.address(seq) + ":%'",
                                300)),
                new Case("substring", () -> search("A substring of 12 characters", NGRAMS, 0, likePart, likePart, 100)),
                new Case("expression", this::expressions),
                new Case("scan/like", () -> scan("`LIKE '%id%'` with no index", likeId)),
                new Case("scan/ilike", () -> scan("`ILIKE '%id%'` with no index", ilikeId)),
                new Case("lucene/logs", () -> againstLucene(logs(), rows, true)),
                new Case("lucene/real", this::realText),
                new Case("spark", () -> spark(likeId)));
    }

    private static String hasToken(String text) {
        return "has_token(message, '" + text + "')";
    }

    /** For one random line at this place in the cycle of templates. */
    private Question question(int place, LongFunction<String> where) {
        return random -> {
            long seq = random.nextLong(rows / Logs.CYCLE) * Logs.CYCLE + place;
            return new Query(where.apply(seq), List.of(seq), Optional.of(Answer.text(List.of(Logs.row(seq)))));
        };
    }

    /** DuckDB has no has_token. It gets the cheapest test that finds the same row, which heeds letter case. */
    private List<Result> search(
            String measure,
            String index,
            int place,
            LongFunction<String> ours,
            LongFunction<String> theirs,
            double target)
            throws Exception {
        try (DuckDb duckDb = duckDb()) {
            Contender winnow = indexed(index).rows("Winnow", question(place, ours));
            Contender peer = duckDb.select("*", question(place, theirs));
            Timings timings = setup.race().queries(winnow, List.of(peer));
            return List.of(Result.faster(measure, timings.of(winnow), timings.of(peer), target));
        }
    }

    private List<Result> expressions() throws Exception {
        Winnow table = indexed("session", "lower(email)", ORDER_ID);
        Contender plain = table.rows("plain key", question(0, seq -> "session = '" + Logs.session(seq) + "'"));
        Contender lower = table.rows(
                "lower", question(0, seq -> "lower(email) = '" + Logs.email(seq).toLowerCase(Locale.ROOT) + "'"));
        Contender json = table.rows("JSON", question(0, seq -> ORDER_ID + " = '" + Logs.orderId(seq) + "'"));
        Timings timings = setup.race().queries(plain, List.of(lower, json));
        return List.of(
                Result.within("`lower(email) =`", timings.of(lower), timings.of(plain), 2),
                Result.within("A JSON field", timings.of(json), timings.of(plain), 2));
    }

    private List<Result> scan(String measure, LongFunction<String> where) throws Exception {
        try (DuckDb duckDb = duckDb()) {
            Question question = question(0, where);
            Contender winnow = setup.unindexed(logs()).withoutIndex(question);
            Contender peer = duckDb.select("*", question);
            Timings timings = setup.race().queries(winnow, List.of(peer));
            return List.of(Result.within(measure, timings.of(winnow), timings.of(peer), 1.3));
        }
    }

    private List<Result> spark(LongFunction<String> where) throws Exception {
        setup.underIndexRoot(logs()).open().createIndex(NGRAMS);
        try (Spark with = Spark.withWinnow(setup.root(), logs(), setup.indexRoot());
                Spark without = new Spark(setup.root(), "parquet", logs())) {
            Question question = question(0, where);
            Contender winnow = with.rows(question);
            Contender peer = without.rows(question);
            Timings timings = setup.race().queries(winnow, List.of(peer));
            return List.of(Result.faster("Spark, `LIKE '%id%'`", timings.of(winnow), timings.of(peer), 30));
        }
    }

    /** Each builds once. Winnow does so in a new JVM, and Lucene in this one, which is warmer. */
    private List<Result> againstLucene(Path table, long lines, boolean ofLogs) throws Exception {
        Question rowCount = Questions.rowCount(lines);
        Winnow tokens = setup.unindexed(table);
        Path theirs = Files.createTempDirectory(setup.workloads().scratch(), "lucene-");
        setup.workloads().loadIntoPageCache();
        Timing winnow;
        try (Builder builder = new Builder(TOKENS, "2g")) {
            winnow = setup.race().once(builder.building("Winnow", tokens, rowCount));
        }
        Timing lucene = setup.race()
                .once(new Contender(
                        "Lucene",
                        rowCount,
                        Duration.ZERO,
                        query -> Answer.time(() -> List.of(List.of(Lucene.build(table, "message", theirs))))));
        Lucene.compact(theirs);
        Winnow ngrams = ofLogs ? indexed(NGRAMS) : setup.unindexed(table);
        ngrams.open().createIndex(NGRAMS);
        String building = "Building `tokens`";
        return List.of(
                ofLogs ? Result.faster(building, winnow, lucene, 5) : Result.untargeted(building, winnow, lucene),
                Result.share(
                        "Size of `tokens`", bytes(tokens.index()), "Lucene", bytes(theirs), ofLogs ? 0.25 : Double.NaN),
                Result.share(
                        "Size of `ngrams`", bytes(ngrams.index()), "Lucene", bytes(theirs), ofLogs ? 0.5 : Double.NaN),
                Result.share("Size of `tokens`", bytes(tokens.index()), "the table", bytes(table), Double.NaN));
    }

    /** A row for each line that is not blank, in the files under a directory. */
    private List<Result> realText() throws Exception {
        String source = System.getenv("WINNOW_BENCH_TEXT");
        if (source == null) {
            return List.of(Result.skipped("WINNOW_BENCH_TEXT names no directory of text files"));
        }
        List<String> lines = new ArrayList<>();
        for (File file : new TreeSet<>(FileUtils.listFiles(new File(source), null, true))) {
            FileUtils.readFileToString(file, UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .forEach(lines::add);
        }
        Shape shape = new Shape(
                MessageTypeParser.parseMessageType(
                        "message lines { optional int64 seq; optional binary message (STRING); }"),
                seq -> List.of(seq, lines.get((int) seq)),
                CompressionCodecName.ZSTD);
        Path table = setup.workloads().scratch().resolve("real");
        int parts = 1 + (int) (lines.size() / Logs.ROWS_PER_FILE);
        long written = shape.append(table, 0, parts, lines.size() / parts);
        lines.clear();
        System.err.println("  " + written + " lines");
        return againstLucene(table, written, false);
    }

    private static long bytes(Path directory) {
        return FileUtils.sizeOfDirectory(directory.toFile());
    }

    private Path logs() throws Exception {
        return setup.workloads().logs(files);
    }

    private DuckDb duckDb() throws Exception {
        try (Stream<Path> parts = Files.list(logs())) {
            return new DuckDb("DuckDB", parts.sorted().toList());
        }
    }

    private Winnow indexed(String... columns) throws Exception {
        Path table = logs();
        Winnow winnow = indexes.get(List.of(columns));
        if (winnow == null) {
            winnow = setup.unindexed(table);
            winnow.open().createIndex(columns);
            indexes.put(List.of(columns), winnow);
        }
        return winnow;
    }
}
