package dev.winnow.trino.scan;

import dev.winnow.spi.FilePlan;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.source.Trust;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.HiveFormat;
import dev.winnow.trino.filter.IcebergDomains;
import io.airlift.log.Logger;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergFileFormat;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Drops the splits of the files in which the index leaves no row. Trino reads the others and applies their deletes. */
final class IcebergFilePruner implements ScanPruning {
    private static final Logger LOG = Logger.get(IcebergFilePruner.class);

    private final TableIndex index;
    private final Storage data;
    private final Function<String, Optional<String>> paths;
    private final TupleDomain<IcebergColumnHandle> filter;
    private final SplitMetrics metrics = new SplitMetrics();
    private final Set<String> counted = new HashSet<>();

    IcebergFilePruner(
            TableIndex index,
            Storage data,
            Function<String, Optional<String>> paths,
            TupleDomain<IcebergColumnHandle> filter) {
        this.index = index;
        this.data = data;
        this.paths = paths;
        this.filter = filter;
    }

    private TupleDomain<IcebergColumnHandle> with(DynamicFilterSnapshot joinKeys) {
        return filter.intersect(joinKeys.currentPredicate().transformKeys(IcebergColumnHandle.class::cast));
    }

    @Override
    public boolean hasFilter(DynamicFilterSnapshot joinKeys) {
        return !with(joinKeys).isAll();
    }

    @Override
    public List<ConnectorSplit> prune(List<ConnectorSplit> splits, DynamicFilterSnapshot joinKeys) {
        long start = System.nanoTime();
        try {
            return prune(splits.stream().map(IcebergSplit.class::cast).toList(), with(joinKeys));
        } catch (RuntimeException e) {
            LOG.warn(e, "Reading %s without its index", data.locate(""));
            return splits;
        } finally {
            metrics.countTime(System.nanoTime() - start);
        }
    }

    private List<ConnectorSplit> prune(List<IcebergSplit> splits, TupleDomain<IcebergColumnHandle> domains) {
        Map<String, Long> sizes = new HashMap<>();
        splits.forEach(split -> paths.apply(split.path()).ifPresent(path -> sizes.put(path, split.fileSize())));
        // Less is assumed of ORC's reader, so that also holds for a table that has both formats.
        HiveFormat format = splits.stream().allMatch(split -> split.fileFormat() == IcebergFileFormat.PARQUET)
                ? HiveFormat.PARQUET
                : HiveFormat.ORC;
        ScanPlan plan = index.plan(
                new FileListSource(data, sizes),
                schema -> IcebergDomains.predicate(domains, format, schema),
                Trust.WRITERS,
                null);
        metrics.countIndexBytes(plan.indexBytesRead());
        List<ConnectorSplit> kept = new ArrayList<>();
        for (IcebergSplit split : splits) {
            FilePlan file = paths.apply(split.path()).map(plan::file).orElse(null);
            boolean skipped = file != null && file.rows().isEmpty();
            if (counted.add(split.path())) {
                metrics.countFile(
                        file == null || skipped
                                ? file
                                : new FilePlan(
                                        file.identity(), file.groupStarts(), RowRanges.of(0, file.rowCount()), 0));
            }
            if (!skipped) {
                kept.add(split);
            }
        }
        return kept;
    }

    @Override
    public Metrics metrics() {
        return metrics.snapshot();
    }
}
