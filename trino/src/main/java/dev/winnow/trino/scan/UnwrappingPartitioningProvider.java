package dev.winnow.trino.scan;

import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** A connector's buckets. A narrowed split is in the bucket of the split that it was made from. */
public record UnwrappingPartitioningProvider(ConnectorNodePartitioningProvider connector)
        implements ConnectorNodePartitioningProvider {
    @Override
    public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorPartitioningHandle partitioning) {
        return connector.getBucketNodeMapping(transaction, session, partitioning);
    }

    @Override
    public ToIntFunction<ConnectorSplit> getSplitBucketFunction(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorPartitioningHandle partitioning,
            int buckets) {
        ToIntFunction<ConnectorSplit> bucket =
                connector.getSplitBucketFunction(transaction, session, partitioning, buckets);
        return split -> bucket.applyAsInt(NarrowedSplit.unwrap(split));
    }

    @Override
    public BucketFunction getBucketFunction(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorPartitioningHandle partitioning,
            List<Type> types,
            int buckets) {
        return connector.getBucketFunction(transaction, session, partitioning, types, buckets);
    }
}
