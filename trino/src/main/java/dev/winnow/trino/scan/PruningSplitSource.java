package dev.winnow.trino.scan;

import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * A connector's splits, less what the index rules out. A plan lists directories and looks keys up, so splits
 * are planned in rounds that grow: the first come soon, and a large table needs few plans.
 */
final class PruningSplitSource implements ConnectorSplitSource {
    private static final int FIRST_ROUND = 4_096;
    private static final int LARGEST_ROUND = 65_536;

    private final ConnectorSplitSource source;
    private final ScanPruning pruner;
    private final long joinWaitMillis;
    private final Executor executor;

    // Trino asks for one batch at a time, and each future orders what was done before it.
    private final List<ConnectorSplit> unplanned = new ArrayList<>();
    private final Deque<ConnectorSplit> planned = new ArrayDeque<>();
    private int round = FIRST_ROUND;

    PruningSplitSource(ConnectorSplitSource source, ScanPruning pruner, long joinWaitMillis, Executor executor) {
        this.source = source;
        this.pruner = pruner;

        this.joinWaitMillis = joinWaitMillis;
        this.executor = executor;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot joinKeys) {
        if (!planned.isEmpty()) {
            return CompletableFuture.completedFuture(take(maxSize));
        }
        return source.getNextBatch(round, joinKeys)
                .thenApplyAsync(
                        splits -> {
                            unplanned.addAll(splits);
                            boolean filtered = pruner.hasFilter(joinKeys);
                            if (!filtered || unplanned.size() >= round || source.isFinished()) {
                                plan(filtered, joinKeys);
                            }
                            return take(maxSize);
                        },
                        executor);
    }

    private void plan(boolean filtered, DynamicFilterSnapshot joinKeys) {
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            planned.addAll(filtered ? pruner.prune(unplanned, joinKeys) : unplanned);
        }
        if (unplanned.size() >= round) {
            round = Math.min(2 * round, LARGEST_ROUND);
        }
        unplanned.clear();
    }

    private List<ConnectorSplit> take(int maxSize) {
        List<ConnectorSplit> batch = new ArrayList<>();
        while (batch.size() < maxSize && !planned.isEmpty()) {
            batch.add(planned.removeFirst());
        }
        return batch;
    }

    @Override
    public boolean isFinished() {
        return planned.isEmpty() && unplanned.isEmpty() && source.isFinished();
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis() {
        return Math.max(joinWaitMillis, source.getRequestedDynamicFilterWaitTimeoutMillis());
    }

    @Override
    public Metrics getMetrics() {
        return source.getMetrics().mergeWith(pruner.metrics());
    }

    @Override
    public void close() {
        source.close();
    }
}
