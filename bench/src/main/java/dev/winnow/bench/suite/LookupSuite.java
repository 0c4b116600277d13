package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.engine.Lance;
import dev.winnow.bench.engine.Spark;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.floor.Floor;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Queries on tables that are already indexed. */
public final class LookupSuite {
    /** DuckDB only gets slower with a longer IN list, and would take minutes over 100,000 keys. */
    private static final int LONGEST_IN_LIST = 100;

    private final Setup setup;

    public LookupSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return List.of(
                new Case("one-key/event_id", () -> oneKey(Key.EVENT_ID)),
                new Case("one-key/trace_id", () -> oneKey(Key.TRACE_ID)),
                new Case("listing/event_id", () -> listing(Key.EVENT_ID)),
                new Case("listing/trace_id", () -> listing(Key.TRACE_ID)),
                new Case("keys/ten", () -> manyKeys(10, 80)),
                new Case("keys/hundred", () -> manyKeys(100, 50)),
                new Case("keys/10000", () -> manyKeys(10_000, 2)),
                new Case("keys/100000", () -> manyKeys(100_000, 1.2)),
                new Case(
                        "lance/event_id",
                        () -> againstLance("One `event_id`", "event_id", Key.EVENT_ID.among(EVENTS.rows()), 4)),
                new Case(
                        "lance/trace_id",
                        () -> againstLance("One `trace_id`", "trace_id", Key.TRACE_ID.among(EVENTS.rows()), 4)),
                new Case(
                        "lance/ten",
                        () -> againstLance(
                                "10 keys of `event_id`", "event_id", Questions.eventIds(10, EVENTS.rows()), 3)),
                new Case("range", this::range),
                new Case("process", this::process),
                new Case("probe", () -> ProbeCase.run(setup)),
                new Case("orders/custkey-absent", () -> orders("custkey", Questions.customerWithoutOrders(), 50)),
                new Case("orders/custkey-present", () -> orders("custkey", Questions.customerWithOrders(), 50)),
                new Case("orders/clerk", () -> orders("clerk", Questions.clerk(), 3)),
                new Case("type/decimal", () -> keyType(Key.DECIMAL)),
                new Case("type/timestamp", () -> keyType(Key.TIMESTAMP)),
                new Case("type/list", () -> keyType(Key.LIST)),
                new Case("type/composite", () -> keyType(Key.COMPOSITE)),
                new Case("variant/large-files", () -> variant(Workload.EVENTS_LARGE)),
                new Case("variant/zstd", this::zstd),
                new Case("variant/duckdb", () -> variant(Workload.EVENTS_DUCKDB)),
                new Case("variant/pyarrow", () -> variant(Workload.EVENTS_PYARROW)));
    }

    private List<Result> oneKey(Key key) throws Exception {
        Question question = key.among(EVENTS.rows());
        Contender winnow = setup.indexed(EVENTS, key.columns()).rows("Winnow", question);
        List<Contender> floors = floor().inThisProcess(key.among(EVENTS.rows()));
        Outcome outcome = againstDuckDb(winnow, duckDb -> List.of(duckDb.select("*", question)), floors);
        return List.of(
                Result.faster("Open snapshot", outcome.winnow(), outcome.duckDb(), 150),
                Result.within(
                        "Open snapshot", outcome.winnow(), outcome.timings().fastest(floors), 1.5));
    }

    private List<Result> listing(Key key) throws Exception {
        Question question = key.among(EVENTS.rows());
        Contender winnow = setup.indexed(EVENTS, key.columns()).listingEachTime(question);
        Outcome outcome = againstDuckDb(winnow, duckDb -> List.of(duckDb.select("*", question)), List.of());
        return List.of(Result.faster("A new snapshot for each key", outcome.winnow(), outcome.duckDb(), 30));
    }

    private List<Result> manyKeys(int count, double target) throws Exception {
        Question question = Questions.eventIds(count, EVENTS.rows());
        Contender winnow = setup.indexed(EVENTS, "event_id").rows("Winnow", question);
        Function<DuckDb, List<Contender>> ways = duckDb -> {
            List<Contender> contenders = new ArrayList<>(List.of(duckDb.join("event_id", Events::eventId, question)));
            if (count <= LONGEST_IN_LIST) {
                contenders.add(duckDb.select("*", question));
            }
            return contenders;
        };
        Outcome outcome = againstDuckDb(winnow, ways, List.of());
        return List.of(Result.faster(count + " keys of `event_id`", outcome.winnow(), outcome.duckDb(), target));
    }

    private List<Result> range() throws Exception {
        Question question = Questions.sumOfAmounts(10_000, EVENTS.rows());
        Contender winnow = setup.indexed(EVENTS, "event_id").sum("amount", question);
        Outcome outcome = againstDuckDb(winnow, duckDb -> List.of(duckDb.select("sum(amount)", question)), List.of());
        return List.of(Result.faster("`sum(amount)` over 10,000 `seq`", outcome.winnow(), outcome.duckDb(), 10));
    }

    private List<Result> process() throws Exception {
        Question question = Key.TRACE_ID.among(EVENTS.rows());
        Contender winnow = setup.indexed(EVENTS, "trace_id").find(setup.launcher(), question);
        List<Contender> floors =
                floor().asNewProcess(question, setup.workloads().scratch());
        try (DuckDb duckDb = setup.duckDb(EVENTS)) {
            Contender peer = duckDb.select("*", question);
            Timings timings = setup.race().queries(winnow, List.of(peer), floors);
            String measure = "`winnow find` on `trace_id`";
            return List.of(
                    Result.faster(measure, timings.of(winnow), timings.of(peer), 2.5),
                    Result.within(measure, timings.of(winnow), timings.fastest(floors), 2.5));
        }
    }

    private List<Result> orders(String column, Question question, double target) throws Exception {
        Winnow orders = setup.indexed(Workload.ORDERS_BLOOM, column);
        Contender winnow = orders.rows("Winnow", question);
        try (Spark spark = new Spark("Spark + bloom", setup.root(), "orc", orders.table())) {
            Contender peer = spark.rows(question);
            Timings timings = setup.race().queries(winnow, List.of(peer));
            return List.of(Result.faster("One `" + column + "`, ORC", timings.of(winnow), timings.of(peer), target));
        }
    }

    private List<Result> keyType(Key key) throws Exception {
        Workload workload = Workload.EVENTS_KEYS;
        Winnow table = setup.indexed(workload, "event_id", key.columns());
        Contender typed = table.rows("Winnow", key.among(0, workload.rows(), Events::rowWithKeys));
        Contender bigint = table.rows("BIGINT key", Key.EVENT_ID.among(0, workload.rows(), Events::rowWithKeys));
        Timings timings = setup.race().queries(typed, List.of(bigint));
        return List.of(Result.within("One `" + key.columns() + "`", timings.of(typed), timings.of(bigint), 2));
    }

    private List<Result> variant(Workload workload) throws Exception {
        if (!setup.workloads().isAvailable(workload)) {
            return List.of(Result.skipped("Needs pyarrow: set PYTHON to a Python that has it"));
        }
        Question question = Key.EVENT_ID.among(workload.rows());
        Contender winnow = setup.indexed(workload, "event_id").rows("Winnow", question);
        Contender events = setup.indexed(EVENTS, "event_id").rows("events", Key.EVENT_ID.among(EVENTS.rows()));
        Timings timings = setup.race().queries(winnow, List.of(events));
        return List.of(Result.within("One `event_id`", timings.of(winnow), timings.of(events), 1.5));
    }

    private List<Result> zstd() throws Exception {
        Workload workload = Workload.EVENTS_ZSTD;
        Question question = Key.EVENT_ID.among(workload.rows());
        Contender winnow = setup.indexed(workload, "event_id").rows("Winnow", question);
        Contender pages = new Floor(setup.workloads().files(workload), workload.rowsPerFile())
                .wholeZstdPages(Key.EVENT_ID.among(workload.rows()));
        Timings timings = setup.race().queries(winnow, List.of(pages));
        return List.of(Result.within("One `event_id`", timings.of(winnow), timings.of(pages), 0.7));
    }

    private List<Result> againstLance(String measure, String column, Question question, double target)
            throws Exception {
        if (!Lance.isAvailable()) {
            return List.of(Result.skipped("Needs Node and npm"));
        }
        Contender winnow = setup.indexed(EVENTS, column).rows("Winnow", question);
        try (Lance lance = new Lance(setup.root(), setup.workloads())) {
            Contender peer = lance.rows(question);
            Timings timings = setup.race().queries(winnow, List.of(peer));
            return List.of(Result.faster(measure, timings.of(winnow), timings.of(peer), target));
        }
    }

    /** DuckDB's time is that of its fastest way, without Parquet's Bloom filters or with those of either size. */
    private record Outcome(Timing winnow, Timing duckDb, Timings timings) {}

    private Outcome againstDuckDb(Contender winnow, Function<DuckDb, List<Contender>> ways, List<Contender> others)
            throws Exception {
        try (DuckDb plain = setup.duckDb(EVENTS);
                DuckDb withFilters = setup.duckDb(Workload.EVENTS_BLOOM);
                DuckDb withWideFilters = setup.duckDb(Workload.EVENTS_BLOOM_WIDE)) {
            List<Contender> peers = new ArrayList<>(ways.apply(plain));
            peers.addAll(ways.apply(withFilters));
            peers.addAll(ways.apply(withWideFilters));
            Timings timings = setup.race().queries(winnow, others, peers);
            return new Outcome(timings.of(winnow), timings.fastest(peers), timings);
        }
    }

    private Floor floor() throws Exception {
        return new Floor(setup.workloads().files(EVENTS), EVENTS.rowsPerFile());
    }
}
