package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.Spark;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timings;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spark with the extension, against Spark without it. */
public final class SparkSuite {
    private static final double AGAINST_NATIVE_FILTERS = 4;

    private final Setup setup;

    /** Started once. They end with this JVM, when their input does. */
    private @Nullable Engines engines;

    private @Nullable Path indexRoot;

    private record Engines(Spark winnow, Spark plain, Spark bloom, Spark wideBloom) {}

    public SparkSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        long rows = EVENTS.rows();
        return List.of(
                new Case("one-key/event_id", () -> race("One `event_id`", Key.EVENT_ID.among(rows), select("*"), 30)),
                new Case("one-key/trace_id", () -> race("One `trace_id`", Key.TRACE_ID.among(rows), select("*"), 30)),
                new Case("keys/ten", () -> race("10 keys", Questions.eventIds(10, rows), select("*"), 20)),
                new Case(
                        "range",
                        () -> race(
                                "`sum(amount)` over 10,000 `seq`",
                                Questions.sumOfAmounts(10_000, rows),
                                select("sum(amount)"),
                                6)),
                new Case("join", () -> race("Join with 100 keys", Questions.eventIds(100, rows), SparkSuite::join, 60)),
                new Case("pivot", this::pivot),
                new Case("no-help", this::noHelp));
    }

    private static Function<Query, String> select(String columns) {
        return query -> "SELECT " + columns + " FROM t WHERE " + query.where();
    }

    static String join(Query query) {
        String keys = query.seqs().stream()
                .map(seq -> "(" + Events.eventId(seq) + "L)")
                .collect(Collectors.joining(", "));
        return "SELECT t.* FROM t JOIN VALUES " + keys + " AS wanted(event_id) ON t.event_id = wanted.event_id";
    }

    private List<Result> race(String measure, Question question, Function<Query, String> sql, double target)
            throws Exception {
        Contender winnow = engines().winnow.answering(question, sql);
        Contender plain = engines().plain.answering(question, sql);
        Contender bloom = engines().bloom.answering(question, sql);
        Contender wideBloom = engines().wideBloom.answering(question, sql);
        Timings timings = setup.race().queries(winnow, List.of(plain, bloom, wideBloom));
        return List.of(
                Result.faster(measure, timings.of(winnow), timings.of(plain), target),
                Result.faster(
                        measure,
                        timings.of(winnow),
                        timings.fastest(List.of(bloom, wideBloom)),
                        AGAINST_NATIVE_FILTERS));
    }

    /** Spark cannot tell that the subquery is small, and so shuffles the whole table. */
    private List<Result> pivot() throws Exception {
        Question question = Key.TRACE_ID.among(EVENTS.rows());
        Function<Query, String> sql =
                query -> "SELECT * FROM t WHERE event_id IN (SELECT event_id FROM t WHERE " + query.where() + ")";
        Contender winnow = engines().winnow.answering(question, sql);
        Contender plain = engines().plain.answering(question, sql);
        Timings timings = setup.race().queries(winnow, List.of(plain));
        return List.of(Result.faster(
                "A join whose side is small only after its filter", timings.of(winnow), timings.of(plain), 20));
    }

    /** In two new JVMs, so that neither has compiled its code for other queries. */
    private List<Result> noHelp() throws Exception {
        Question question = Questions.amountAbove();
        try (Spark extended = Spark.withWinnow(setup.root(), events(), indexRoot());
                Spark stock = new Spark(setup.root(), "parquet", events())) {
            extended.requireIndex();
            Contender winnow = extended.answering(question, select("sum(user_id)"));
            Contender plain = stock.answering(question, select("sum(user_id)"));
            Timings timings = setup.race().closeQueries(winnow, plain);
            return List.of(
                    Result.within("A filter that rules nothing out", timings.of(winnow), timings.of(plain), 1.03));
        }
    }

    private Path events() throws Exception {
        return setup.workloads().directory(EVENTS);
    }

    private Path indexRoot() throws Exception {
        if (indexRoot == null) {
            indexRoot = setup.indexRoot();
            setup.underIndexRoot(events()).open().createIndex("event_id", "trace_id");
        }
        return indexRoot;
    }

    private Engines engines() throws Exception {
        if (engines == null) {
            engines = new Engines(
                    Spark.withWinnow(setup.root(), events(), indexRoot()),
                    new Spark(setup.root(), "parquet", events()),
                    withFilters(Workload.EVENTS_BLOOM),
                    withFilters(Workload.EVENTS_BLOOM_WIDE));
        }
        return engines;
    }

    private Spark withFilters(Workload workload) throws Exception {
        return new Spark(
                "Spark" + workload.filters(),
                setup.root(),
                "parquet",
                setup.workloads().directory(workload));
    }
}
