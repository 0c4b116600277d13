package dev.winnow.trino.scan;

import com.google.inject.Inject;
import dev.winnow.spi.TableIndex;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.plugin.iceberg.ForIcebergSplitManager;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/** Prunes the Iceberg connector's splits where a table has an index and a scan has a filter, and hands on all others. */
public final class IcebergSplits implements ConnectorSplitManager {
    private static final Logger LOG = Logger.get(IcebergSplits.class);

    private final ConnectorSplitManager iceberg;
    private final TrinoStorages storages;
    private final OpenIndexes indexes;
    private final ExecutorService executor;

    @Inject
    IcebergSplits(
            ConnectorSplitManager iceberg, TrinoStorages storages, @ForIcebergSplitManager ExecutorService executor) {
        this.iceberg = iceberg;
        this.storages = storages;
        this.executor = executor;
        indexes = new OpenIndexes(storages);
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> joinColumns,
            Constraint constraint) {
        ConnectorSplitSource splits = iceberg.getSplits(transaction, session, table, joinColumns, constraint);
        IcebergTableHandle handle = (IcebergTableHandle) table;
        // OPTIMIZE deletes every file that the connector lists for it, so it must read them all.
        if (!PruningProperties.isEnabled(session)
                || handle.isRecordScannedFiles()
                || (handle.getUnenforcedPredicate().isAll() && joinColumns.isEmpty())) {
            return splits;
        }
        try {
            String location = handle.getTableLocation();
            // Without a scheme it may be a local disk, whose files cannot be told from their copies through Hadoop.
            TableIndex index =
                    Location.of(location).scheme().isEmpty() ? null : indexes.of(session.getIdentity(), location);
            if (index == null || !index.exists()) {
                return splits;
            }
            boolean waits = !joinColumns.isEmpty()
                    && index.definitions().stream()
                            .anyMatch(each -> joinColumns.stream()
                                    .anyMatch(column -> each.isOnField(((IcebergColumnHandle) column).getId())));
            return new PruningSplitSource(
                    splits,
                    new IcebergFilePruner(
                            index,
                            storages.data(session.getIdentity(), location),
                            storages.pathsUnder(location),
                            handle.getUnenforcedPredicate()),
                    waits ? PruningProperties.joinWaitMillis(session) : 0,
                    executor);
        } catch (RuntimeException e) {
            LOG.warn(e, "Reading %s without its index", handle.getSchemaTableName());
            return splits;
        }
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function) {
        return iceberg.getSplits(transaction, session, function);
    }
}
