package dev.winnow.trino.scan;

import dev.winnow.spi.FilePlan;
import io.airlift.units.Duration;
import io.trino.plugin.base.metrics.DurationTiming;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.metrics.Metrics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What EXPLAIN ANALYZE VERBOSE shows of one scan. Thread-safe. */
final class SplitMetrics {
    private long filesSkipped;
    private long filesKept;
    private long filesNotIndexed;
    private long rowGroupsSkipped;
    private long rowsRuledOut;
    private long indexBytes;
    private long nanos;

    /** The plan is null for a file that the index cannot speak for. */
    synchronized void countFile(@Nullable FilePlan plan) {
        if (plan == null) {
            filesNotIndexed++;
            return;
        }
        if (plan.rows().isEmpty()) {
            filesSkipped++;
        } else {
            filesKept++;
        }
        rowGroupsSkipped += plan.groupStarts().length - 1 - plan.rowGroups();
        rowsRuledOut += plan.rowCount() - plan.rows().rowCount();
    }

    synchronized void countIndexBytes(long bytes) {
        indexBytes += bytes;
    }

    synchronized void countTime(long moreNanos) {
        nanos += moreNanos;
    }

    synchronized Metrics snapshot() {
        return new Metrics(Map.of(
                "Winnow files skipped", new LongCount(filesSkipped),
                "Winnow files kept", new LongCount(filesKept),
                "Winnow files not indexed", new LongCount(filesNotIndexed),
                "Winnow row groups skipped", new LongCount(rowGroupsSkipped),
                "Winnow rows ruled out", new LongCount(rowsRuledOut),
                "Winnow index bytes read", new LongCount(indexBytes),
                "Winnow planning time", new DurationTiming(new Duration((double) nanos, TimeUnit.NANOSECONDS))));
    }
}
