package dev.winnow.bench.suite;

import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Processes;
import dev.winnow.bench.measure.Query;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Result.Verdict;
import dev.winnow.bench.measure.Timing;
import dev.winnow.bench.measure.Timings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Three queries on TPC-H orders: without filters, with ORC's own, with an index, and with clustering too. */
public final class NativeSuite {
    private static final String[] COLUMNS = {"custkey", "orderkey", "clerk"};
    private static final long NO_TARGET = -1;

    private final Setup setup;
    private @Nullable Winnow clustered;

    /** One way to keep the table, and the most rows that the query may read from it. */
    private record Layout(String name, Winnow table, long mostRows) {}

    public NativeSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return List.of(
                new Case("custkey", () -> query("custkey = 10011", 0, 0)),
                new Case("orderkey", () -> query("orderkey IN (1, 10, 100, 10000)", NO_TARGET, NO_TARGET)),
                new Case("clerk", () -> query("clerk = 'Clerk#000000421'", NO_TARGET, 40_000)));
    }

    private List<Result> query(String where, long mostIndexed, long mostClustered) throws Exception {
        List<Layout> layouts = List.of(
                new Layout("No filter", setup.unindexed(setup.workloads().directory(Workload.ORDERS_PLAIN)), NO_TARGET),
                new Layout("ORC's filter", setup.unindexed(setup.workloads().directory(Workload.ORDERS)), NO_TARGET),
                new Layout("Index", setup.indexed(Workload.ORDERS_PLAIN, COLUMNS), mostIndexed),
                new Layout("Index, sorted by `clerk`", clustered(), mostClustered));
        Question question = random -> new Query(where, List.of(), Optional.empty());
        List<Contender> contenders = layouts.stream()
                .map(layout -> layout.table.rows(layout.name, question))
                .toList();
        Timings timings = setup.race().queries(contenders.get(0), contenders.subList(1, contenders.size()));
        List<Result> results = new ArrayList<>();
        for (int i = 0; i < layouts.size(); i++) {
            results.add(result(layouts.get(i), where, timings.of(contenders.get(i)), timings.of(contenders.get(0))));
        }
        return results;
    }

    private static Result result(Layout layout, String where, Timing time, Timing unfiltered) {
        long rows =
                layout.table.open().snapshot().plan(where).explain().planned().rows();
        Result timed = Result.untargeted(layout.name, time, unfiltered);
        boolean hasTarget = layout.mostRows != NO_TARGET;
        return new Result(
                timed.measure(),
                rowsText(rows) + " read, " + timed.winnow(),
                timed.peer(),
                timed.ratio(),
                hasTarget ? "at most " + rowsText(layout.mostRows) : "",
                !hasTarget ? Verdict.NO_TARGET : rows <= layout.mostRows ? Verdict.MET : Verdict.MISSED);
    }

    private static String rowsText(long rows) {
        return String.format(Locale.ROOT, "%,d rows", rows);
    }

    private Winnow clustered() throws Exception {
        if (clustered == null) {
            Path table = setup.workloads().scratch().resolve("orders-by-clerk");
            String source = setup.workloads().directory(Workload.ORDERS_PLAIN).toString();
            System.err.print(Processes.run(
                    List.of(setup.launcher().toString(), "rewrite", source, table.toString(), "--sort-by", "clerk")));
            clustered = new Winnow(table, table.resolve("_winnow"));
            clustered.open().createIndex(COLUMNS);
        }
        return clustered;
    }
}
