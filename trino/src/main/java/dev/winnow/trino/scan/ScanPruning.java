package dev.winnow.trino.scan;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.List;

/** What the index does with the splits of one scan. */
interface ScanPruning {
    /** Whether the scan's own filter or these keys of its joins could rule anything out. */
    boolean hasFilter(DynamicFilterSnapshot joinKeys);

    List<ConnectorSplit> prune(List<ConnectorSplit> splits, DynamicFilterSnapshot joinKeys);

    Metrics metrics();
}
