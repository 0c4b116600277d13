package dev.winnow.bench.suite;

import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.Column;
import dev.winnow.IndexSpec;
import dev.winnow.Predicate;
import dev.winnow.RewriteOptions;
import dev.winnow.Row;
import dev.winnow.Rows;
import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.engine.WinnowServer;
import dev.winnow.bench.measure.Answer;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Worker;
import dev.winnow.bench.suite.Subject.Asked;
import dev.winnow.filter.BloomFilter;
import dev.winnow.filter.SplitBlockFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Each call of the Java API and of the Python package, once on each shape. It shows gaps, and has no targets. */
public final class CallsSuite {
    private static final BuildOptions BUILD = BuildOptions.defaults();
    private static final int KEYS = 100;

    private final Setup setup;
    private boolean warm;

    /** Started once. It ends with this JVM, when its input does. */
    private @Nullable Worker python;

    public CallsSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return new Shapes(setup, subject -> {
                    if (!warm) {
                        warm = true;
                        for (Case each : new Shapes(setup, other -> new Calls(other).run()).logsAndLakes()) {
                            System.err.println("  Warming up on " + each.name());
                            each.measurement().call();
                        }
                        System.err.println("  Warm");
                    }
                    return new Calls(subject).run();
                })
                .withLogsAndLakes();
    }

    private Answer inPython(String statement) throws IOException {
        if (python == null) {
            python = new Worker(
                    setup.python(setup.root().resolve("bench/python/calls.py").toString()));
        }
        return python.ask(statement);
    }

    private static String pythonLiteral(Object value) {
        return value instanceof Long ? value.toString() : "r\"\"\"" + value + "\"\"\"";
    }

    /** Makes every value, by its column's name as a program would ask for it. */
    private static long read(Rows rows) {
        try (rows) {
            long values = 0;
            for (Row row : rows) {
                for (Column column : row.columns()) {
                    values += row.get(column.name()) == null ? 0 : 1;
                }
            }
            return values;
        }
    }

    /** The calls on one table, in an order in which they can run. */
    private final class Calls {
        private final Subject subject;
        private final Steps steps;

        /** For the calls that read the whole table. */
        private final Steps costly;

        private final Path scratch;
        private final Winnow winnow;
        private final String column;
        private final RandomGenerator random = new SplittableRandom();

        Calls(Subject subject) throws IOException {
            this.subject = subject;
            steps = new Steps(setup, subject);
            costly = steps.skippedOn("tiny-files", "one-5-GB-file", "orc-zstd", "cold-cache");
            scratch = Files.createTempDirectory(setup.workloads().scratch(), "calls-");
            winnow = new Winnow(subject.table(), scratch.resolve("index"));
            column = subject.asked().column();
        }

        List<Result> run() throws Exception {
            steps.time("`Table.open`", winnow::open);
            Table table = Table.open(
                    subject.table().toString(),
                    TableOptions.defaults()
                            .withIndexDirectory(winnow.index().toString())
                            .withQueryLog(scratch.resolve("log")));
            AdviceOptions advice = AdviceOptions.defaults().withWorkload(List.of(Predicate.parse(where())));
            costly.time("`Table.advise`", () -> table.advise(advice, BUILD));
            costly.time("`Table.chooseColumns`", () -> table.chooseColumns(BUILD));
            costly.time("`Table.estimate`", () -> table.estimate(List.of(IndexSpec.on(column)), BUILD));
            steps.time("`Table.createIndex`", () -> table.createIndex(column));
            steps.time("`Table.snapshot`", table::snapshot);
            steps.time("`Table.plan`", () -> table.plan(Predicate.parse(where())));
            queries(table.snapshot());
            filters(table.snapshot());
            upkeep(table);
            python();
            FileUtils.deleteDirectory(scratch.toFile());
            return steps.results();
        }

        private void queries(Snapshot snapshot) {
            List<Object> keys = keys();
            steps.time("`Snapshot.columns`", snapshot::columns);
            steps.time("`Snapshot.plan`", () -> snapshot.plan(where()));
            steps.time("`Plan.rows`", () -> read(snapshot.plan(where()).rows()));
            steps.time(
                    "`Plan.rows`, one column", () -> read(snapshot.plan(where()).rows(List.of("seq"))));
            steps.time(
                    "`Plan.rows`, 100 keys",
                    () -> read(snapshot.plan(Predicate.in(column, keys)).rows()));
            steps.time(
                    "`Plan.rows`, many rows",
                    () -> read(snapshot.plan(Subject.MANY_ROWS).rows()));
            steps.time("`Plan.count`", () -> snapshot.plan(where()).count());
            steps.time("`Plan.files`", () -> snapshot.plan(where()).files());
            steps.time("`Plan.explain`", () -> snapshot.plan(where()).explain());
            List<Object> others = keys();
            steps.time("`Gate.mightContain`", () -> snapshot.gate(column).mightContain(keys.get(0)));
            steps.time("`Gate.mightContainEach`", () -> snapshot.gate(column).mightContainEach(others));
        }

        private void filters(Snapshot snapshot) {
            List<String> keys = new ArrayList<>();
            try (Rows rows = snapshot.plan(Subject.MANY_ROWS).rows(List.of(column))) {
                rows.forEach(row -> keys.add(String.valueOf(row.get(0))));
            }
            BloomFilter filter = SplitBlockFilter.create(keys.size(), 0.01);
            Path file = scratch.resolve("keys.bloom");
            steps.time("`BloomFilter.addAll`", () -> filter.addAll(keys));
            steps.time("`BloomFilter.mightContainEach`", () -> filter.mightContainEach(keys));
            steps.time("`BloomFilter.write`", () -> filter.write(file));
            steps.time("`BloomFilter.read`", () -> BloomFilter.read(file));
        }

        private void upkeep(Table table) {
            steps.time("`Table.status`", table::status);
            steps.time("`Table.usage`", table::usage);
            steps.time("`Table.refresh`", table::refresh);
            steps.time("`Table.watch`, one round", () -> watchOnce(table));
            steps.time("`Table.verify`", () -> table.verify(false, BUILD));
            costly.time("`Table.verify`, deep", () -> table.verify(true, BUILD));
            costly.time("`Table.rebuild`", () -> table.rebuild(List.of(), OptionalDouble.empty(), BUILD));
            steps.time("`Table.drop`", () -> table.drop(List.of(column)));
            steps.time("`Table.dropAll`", table::dropAll);
            steps.onlyIf(!subject.isLake())
                    .time(
                            "`Table.inspect`",
                            () -> Table.open(subject.firstFile()).inspect(List.of(Predicate.parse(where()))));
            RewriteOptions filtered = RewriteOptions.defaults().withBloomFilters(List.of(column));
            costly.onlyIf(!subject.isLake())
                    .time("`Table.rewrite`", () -> table.rewrite(scratch.resolve("copy"), filtered, BUILD));
        }

        private void watchOnce(Table table) {
            AtomicBoolean done = new AtomicBoolean();
            try {
                table.watch(Duration.ofMillis(1), BUILD.withCancellation(done::get), report -> done.set(true));
            } catch (CancellationException e) {
                if (!done.get()) {
                    throw e;
                }
            }
        }

        private void python() throws InterruptedException {
            Steps python = steps.withPython();
            BiConsumer<String, String> call =
                    (name, statement) -> python.selfTimed("Python " + name, () -> inPython(statement));
            String quotedColumn = pythonLiteral(column);
            call.accept(
                    "`open`",
                    "table = winnow.open(%s, index_dir=%s)"
                            .formatted(pythonLiteral(subject.table()), pythonLiteral(winnow.index())));
            call.accept("`create_index`", "table.create_index(%s)".formatted(quotedColumn));
            call.accept("`schema`", "table.schema");
            for (String method : List.of("find", "count", "files", "explain")) {
                call.accept("`" + method + "`", "table.%s(%s)".formatted(method, pythonLiteral(where())));
            }
            for (String method : List.of("lookup", "might_contain")) {
                String keys = keys().stream().map(CallsSuite::pythonLiteral).collect(Collectors.joining(","));
                call.accept("`" + method + "`", "table.%s(%s, [%s])".formatted(method, quotedColumn, keys));
            }
            call.accept(
                    "`batches`, many rows",
                    "for batch in table.batches(%s): pass".formatted(pythonLiteral(Subject.MANY_ROWS)));
            call.accept("`snapshot`", "snapshot = table.snapshot()");
            call.accept("`Snapshot.find`", "snapshot.find(%s)".formatted(pythonLiteral(where())));
            call.accept("`Snapshot.close`", "snapshot.close()");
            call.accept("`status`", "table.status()");
            call.accept("`refresh`", "table.refresh()");
            python.selfTimed("Python `connect`", () -> {
                try (WinnowServer server = new WinnowServer(setup.launcher(), winnow)) {
                    return inPython("winnow.connect(%s)".formatted(pythonLiteral(server.page())));
                }
            });
        }

        /** A lookup of a fresh key. */
        private String where() {
            return subject.asked().lookup().draw(random).where();
        }

        private List<Object> keys() {
            return Stream.generate(() -> Asked.key(subject.asked().lookup().draw(random)))
                    .limit(KEYS)
                    .toList();
        }
    }
}
