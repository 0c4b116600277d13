package dev.winnow.bench.suite;

import static dev.winnow.bench.data.Workload.EVENTS;

import dev.winnow.Snapshot;
import dev.winnow.bench.data.Workload;
import dev.winnow.bench.engine.Builder;
import dev.winnow.bench.engine.DuckDb;
import dev.winnow.bench.engine.Winnow;
import dev.winnow.bench.measure.Case;
import dev.winnow.bench.measure.Contender;
import dev.winnow.bench.measure.Question;
import dev.winnow.bench.measure.Result;
import dev.winnow.bench.measure.Timings;
import java.io.File;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;

/** The time that an index takes to build, its size, and what that size buys. */
public final class BuildSuite {
    private static final String HEAP = "1g";

    /** About 1,000 false hits at the target, so that chance moves the figure by about 3%. */
    private static final int ABSENT_KEYS = 20_000;

    private final Setup setup;

    public BuildSuite(Setup setup) {
        this.setup = setup;
    }

    public List<Case> cases() {
        return List.of(
                new Case("time/event_id", () -> time(Key.EVENT_ID)),
                new Case("time/trace_id", () -> time(Key.TRACE_ID)),
                new Case("size/event_id", () -> size(Key.EVENT_ID)),
                new Case("size/trace_id", () -> size(Key.TRACE_ID)),
                new Case("size/clerk", this::clerkSize));
    }

    private List<Result> time(Key key) throws Exception {
        Winnow events = setup.unindexed(setup.workloads().directory(EVENTS));
        // The column is unique, so the rows indexed and the distinct values are one number.
        Question rowCount = Questions.rowCount(EVENTS.rows());
        try (DuckDb duckDb = setup.duckDb(EVENTS)) {
            Contender winnow = events.index(setup.launcher(), key.columns(), HEAP, rowCount);
            Contender peer = duckDb.select("count(DISTINCT " + key.columns() + ")", rowCount);
            Timings timings = setup.race().jobs(winnow, peer);
            setup.race().check(events.rows("Winnow", key.among(EVENTS.rows())));
            return List.of(Result.faster(
                    "`winnow index` with `-Xmx" + HEAP + "`, against `count(DISTINCT)`",
                    timings.of(winnow),
                    timings.of(peer),
                    1.5));
        }
    }

    private List<Result> size(Key key) throws Exception {
        Winnow events = built(EVENTS, key.columns());
        setup.race().check(events.rows("Winnow", key.among(EVENTS.rows())));
        Snapshot snapshot = events.open().snapshot();
        // No row has the key of a seq beyond the table's end, so every planned zone would be read in vain.
        double wastedZones = new SplittableRandom()
                .longs(ABSENT_KEYS, EVENTS.rows(), 1000 * EVENTS.rows())
                .map(seq -> snapshot.plan(key.condition().apply(seq))
                        .explain()
                        .planned()
                        .zones())
                .average()
                .orElseThrow();
        return List.of(
                Result.atMost(
                        "Bits a key, with seek points", 8.0 * indexBytes(events) / EVENTS.rows(), Workload.WIDE_BITS),
                Result.atMost("Zones read in vain per lookup", wastedZones, 0.05));
    }

    private List<Result> clerkSize() throws Exception {
        return List.of(Result.atMost("Megabytes", indexBytes(built(Workload.ORDERS, "clerk")) / 1e6, 2.5));
    }

    private Winnow built(Workload workload, String column) throws Exception {
        Winnow winnow = setup.unindexed(setup.workloads().directory(workload));
        try (Builder builder = new Builder(column, HEAP)) {
            builder.build(winnow);
        }
        return winnow;
    }

    /** As stored, with the seek points. The zone maps are left out, since they cover all columns and serve all indexes. */
    private static long indexBytes(Winnow winnow) {
        return FileUtils.listFiles(winnow.index().toFile(), null, true).stream()
                        .mapToLong(File::length)
                        .sum()
                - winnow.open().status().zoneMapBytes();
    }
}
