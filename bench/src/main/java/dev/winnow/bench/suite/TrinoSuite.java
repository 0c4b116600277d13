package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.bench.data.Events;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.Trino;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The Trino plugin, against the Hive connector with the formats' own Bloom filters. */
public final class TrinoSuite {
    private static final String EVENT_COLUMNS = Events.COLUMNS.replace("STRING", "VARCHAR");
    private static final String ORDER_COLUMNS = "orderkey BIGINT, custkey BIGINT, orderstatus VARCHAR,"
            + " totalprice DECIMAL(12,2), orderdate DATE, orderpriority VARCHAR, clerk VARCHAR, shippriority INTEGER,"
            + " comment VARCHAR";

    private final Setup setup;

    /** Started once for all rows. */
    private @Nullable Trino trino;

    public TrinoSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        long rows = EVENTS.rows();
        return List.of(
                new Case(
                        "one-key/event_id",
                        () -> events("One `event_id`", "event_id", Key.EVENT_ID.among(rows), TrinoSuite::select, 5)),
                new Case(
                        "one-key/trace_id",
                        () -> events("One `trace_id`", "trace_id", Key.TRACE_ID.among(rows), TrinoSuite::select, 5)),
                new Case(
                        "keys/ten",
                        () -> events("10 keys", "event_id", Questions.eventIds(10, rows), TrinoSuite::select, 5)),
                new Case(
                        "join",
                        () -> events(
                                "Join with 100 keys", "event_id", Questions.eventIds(100, rows), TrinoSuite::join, 8)),
                new Case("orders/custkey-absent", () -> orders("custkey", Questions.customerWithoutOrders(), 10)),
                new Case("orders/custkey-present", () -> orders("custkey", Questions.customerWithOrders(), 5)),
                new Case("orders/clerk", () -> orders("clerk", Questions.clerk(), 1.5)));
    }

    static String select(String table, Query query) {
        return "SELECT * FROM " + table + " WHERE " + query.where();
    }

    /** From VALUES Trino would make an IN list. These keys reach the scan only through a dynamic filter. */
    private static String join(String table, Query query) {
        String keys = query.seqs().stream()
                .map(seq -> Long.toString(Events.eventId(seq)))
                .collect(Collectors.joining(", "));
        return "SELECT t.* FROM %s t JOIN (SELECT * FROM UNNEST(ARRAY[%s])) wanted(id) ON t.event_id = wanted.id"
                .formatted(table, keys);
    }

    private List<Result> events(
            String measure, String column, Question question, BiFunction<String, Query, String> sql, double target)
            throws Exception {
        trino().declare("events", EVENT_COLUMNS, "PARQUET", setup.workloads().directory(EVENTS), column);
        trino().declare("bloom", EVENT_COLUMNS, "PARQUET", setup.workloads().directory(Workload.EVENTS_BLOOM));
        trino().declare(
                        "wide_bloom",
                        EVENT_COLUMNS,
                        "PARQUET",
                        setup.workloads().directory(Workload.EVENTS_BLOOM_WIDE));
        return race(measure, question, sql, "events", List.of("bloom", "wide_bloom"), target);
    }

    private List<Result> orders(String column, Question question, double target) throws Exception {
        trino().declare("orders", ORDER_COLUMNS, "ORC", setup.workloads().directory(Workload.ORDERS_BLOOM), column);
        return race("One `" + column + "`, ORC", question, TrinoSuite::select, "orders", List.of("orders"), target);
    }

    private List<Result> race(
            String measure,
            Question question,
            BiFunction<String, Query, String> sql,
            String table,
            List<String> peersTables,
            double target)
            throws Exception {
        Contender winnow =
                trino().answering("Trino + Winnow", question, query -> sql.apply("winnow.bench." + table, query));
        List<Contender> hive = new ArrayList<>();
        for (String peersTable : peersTables) {
            hive.add(trino().answering(
                            "Trino + filters, on " + peersTable,
                            question,
                            query -> sql.apply("hive.bench." + peersTable, query)));
        }
        Timings timings = setup.race().queries(winnow, hive);
        return List.of(Result.faster(measure, timings.of(winnow), timings.fastest(hive), target));
    }

    private Trino trino() throws Exception {
        if (trino == null) {
            trino = new Trino(setup.root(), setup.workloads().scratch(), "hive");
        }
        return trino;
    }
}
