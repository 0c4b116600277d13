package dev.winnow.bench.suite;

import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timings;
import java.util.List;
import java.util.function.UnaryOperator;

/** On any shape of table, an index must not slow a query down, and a scan must keep up with DuckDB's. */
public final class ShapesSuite {
    private static final double INDEX_OVERHEAD = 1.1;
    private static final double BEHIND_DUCKDB = 2;

    private final Setup setup;

    public ShapesSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return new Shapes(setup, this::race).cases();
    }

    private List<Result> race(Subject subject) throws Exception {
        Subject.Asked asked = subject.asked();
        UnaryOperator<Contender> condition = subject.condition();
        Winnow winnow = setup.unindexed(subject.table());
        winnow.open().createIndex(asked.column());
        Contender lookup = condition.apply(winnow.rows("Winnow", asked.lookup()));
        Contender lookupWithout = condition.apply(winnow.withoutIndex(asked.lookup()));
        Contender scan = condition.apply(winnow.rows("Winnow", asked.scan()));
        Contender scanWithout = condition.apply(winnow.withoutIndex(asked.scan()));
        try (DuckDb duckDb = new DuckDb("DuckDB", subject.forDuckDb())) {
            Contender duckLookup = condition.apply(duckDb.select("*", asked.lookup()));
            Contender duckScan = condition.apply(duckDb.select("*", asked.scan()));
            Timings times =
                    setup.race().queries(lookup, List.of(lookupWithout, duckLookup, scan, scanWithout, duckScan));
            return List.of(
                    Result.within("Indexed column", times.of(lookup), times.of(lookupWithout), INDEX_OVERHEAD),
                    Result.within("The same, no index", times.of(lookupWithout), times.of(duckLookup), BEHIND_DUCKDB),
                    Result.within("Other column", times.of(scan), times.of(scanWithout), INDEX_OVERHEAD),
                    Result.within("The same, no index", times.of(scanWithout), times.of(duckScan), BEHIND_DUCKDB));
        }
    }
}
