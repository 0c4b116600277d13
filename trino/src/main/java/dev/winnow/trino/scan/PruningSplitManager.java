package dev.winnow.trino.scan;

import com.google.inject.Inject;
import dev.winnow.spi.TableIndex;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.filter.HiveFormat;
import dev.winnow.trino.filter.PushedExpressions;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.metastore.Table;
import io.trino.plugin.hive.ForHiveSplitManager;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.HiveTransactionManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/** Prunes the Hive connector's splits where a table has an index and a scan has a filter, and hands on all others. */
public final class PruningSplitManager implements ConnectorSplitManager {
    private static final Logger LOG = Logger.get(PruningSplitManager.class);

    private final ConnectorSplitManager hive;
    private final HiveTransactionManager transactions;
    private final HiveConfig config;
    private final boolean nodesShareZone;
    private final TrinoStorages storages;
    private final ExecutorService executor;

    private final OpenIndexes indexes;

    @Inject
    PruningSplitManager(
            ConnectorSplitManager hive,
            HiveTransactionManager transactions,
            HiveConfig config,
            PruningConfig pruning,
            TrinoStorages storages,
            @ForHiveSplitManager ExecutorService executor) {
        this.hive = hive;
        this.transactions = transactions;
        this.config = config;
        nodesShareZone = pruning.getParquetTimeZone() != null;
        this.storages = storages;
        indexes = new OpenIndexes(storages);
        this.executor = executor;
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> joinColumns,
            Constraint constraint) {
        ConnectorSplitSource splits = hive.getSplits(transaction, session, table, joinColumns, constraint);
        HiveTableHandle handle = (HiveTableHandle) table;
        // OPTIMIZE deletes every file that the Hive connector lists for it, so it must read them all.
        if (!PruningProperties.isEnabled(session) || handle.isRecordScannedFiles()) {
            return splits;
        }
        try {
            Filter filter = Filter.all(
                    List.of(Filter.of(handle.getCompactEffectivePredicate()), PushedExpressions.filter(constraint)));
            List<HiveColumnHandle> joined = joinColumns.stream()
                    .map(HiveColumnHandle.class::cast)
                    .filter(Filter::isStored)
                    .toList();
            if (filter.equals(Filter.TRUE) && joined.isEmpty()) {
                return splits;
            }
            return transactions
                    .get(transaction, session.getIdentity())
                    .getMetastore()
                    .getTable(handle.getSchemaName(), handle.getTableName())
                    .flatMap(found -> pruner(session, found))
                    .<ConnectorSplitSource>map(pruner -> new PruningSplitSource(
                            splits,
                            pruner.by(filter),
                            pruner.hasIndexOnAny(joined) ? PruningProperties.joinWaitMillis(session) : 0,
                            executor))
                    .orElse(splits);
        } catch (RuntimeException e) {
            LOG.warn(e, "Reading %s without its index", handle.getSchemaTableName());
            return splits;
        }
    }

    private Optional<SplitPruner> pruner(ConnectorSession session, Table table) {
        ConnectorIdentity user = session.getIdentity();
        if (TrinoStorages.obstacle(table).isPresent()) {
            return Optional.empty();
        }
        String location = table.getStorage().getLocation();
        TableIndex index = indexes.of(user, location);
        if (!index.exists()) {
            return Optional.empty();
        }
        HiveFormat format =
                HiveFormat.of(table.getStorage().getStorageFormat().getSerde()).orElseThrow();
        return Optional.of(new SplitPruner(
                index,
                storages.data(user, location),
                location,
                storages,
                format,
                each -> workersReader(each, session)));
    }

    /** Unless the catalog names a zone, each worker shows instants in that of its own JVM, which is unknown here. */
    private Reader workersReader(HiveFormat format, ConnectorSession session) {
        Reader reader = Reader.of(format, session, config);
        return nodesShareZone ? reader : reader.inAnyZone();
    }
}
