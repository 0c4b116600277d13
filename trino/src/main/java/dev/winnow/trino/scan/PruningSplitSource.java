package dev.winnow.trino.scan;

import dev.winnow.trino.filter.Filter;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A connector's splits, less what the index rules out. A plan lists directories and looks keys up, so splits
 * are planned in rounds that grow: the first come soon, and a large table needs few plans.
 */
final class PruningSplitSource implements ConnectorSplitSource {
    private static final int FIRST_ROUND = 4_096;
    private static final int LARGEST_ROUND = 65_536;

    private final ConnectorSplitSource source;
    private final @Nullable SplitPruner pruner;
    private final long joinWaitMillis;
    private final Executor executor;

    // Trino asks for one batch at a time, and each future orders what was done before it.
    private final List<ConnectorSplit> unplanned = new ArrayList<>();
    private final Deque<ConnectorSplit> planned = new ArrayDeque<>();
    private int round = FIRST_ROUND;

    /** Without a pruner, it only keeps the keys of computed columns from the connector. */
    PruningSplitSource(
            ConnectorSplitSource source, @Nullable SplitPruner pruner, long joinWaitMillis, Executor executor) {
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
        DynamicFilterSnapshot ownKeys =
                new DynamicFilterSnapshot(OwnColumns.of(joinKeys.currentPredicate()), joinKeys.isComplete());
        if (pruner == null) {
            return source.getNextBatch(maxSize, ownKeys);
        }
        SplitPruner pruning = pruner;
        return source.getNextBatch(round, ownKeys)
                .thenApplyAsync(
                        splits -> {
                            unplanned.addAll(splits);
                            Filter filter = pruning.filterWith(joinKeys);
                            if (filter.equals(Filter.TRUE) || unplanned.size() >= round || source.isFinished()) {
                                plan(pruning, filter);
                            }
                            return take(maxSize);
                        },
                        executor);
    }

    private void plan(SplitPruner pruning, Filter filter) {
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            planned.addAll(filter.equals(Filter.TRUE) ? unplanned : pruning.prune(unplanned, filter));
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
        return source.getMetrics().mergeWith(pruner == null ? Metrics.EMPTY : pruner.metrics());
    }

    @Override
    public Optional<List<Object>> getTableExecuteSplitsInfo() {
        return source.getTableExecuteSplitsInfo();
    }

    @Override
    public void close() {
        source.close();
    }
}
