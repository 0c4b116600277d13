package dev.winnow.trino.scan;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import dev.winnow.spi.ScanLog;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.TableIndex;
import dev.winnow.trino.filter.ComputedColumn;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.filter.PushedExpressions;
import dev.winnow.trino.storage.TableAccess;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;

/** Prunes a connector's splits where a table has an index and a scan has a filter, and hands on all others. */
public final class PruningSplitManager implements ConnectorSplitManager {
    private static final Logger LOG = Logger.get(PruningSplitManager.class);

    private final ConnectorSplitManager connector;
    private final Dialect dialect;
    private final TrinoStorages storages;
    private final OpenIndexes indexes;
    private final ExecutorService executor;

    @Inject
    PruningSplitManager(
            ConnectorSplitManager connector,
            Dialect dialect,
            TrinoStorages storages,
            OpenIndexes indexes,
            @ForPruning ExecutorService executor) {
        this.connector = connector;
        this.dialect = dialect;
        this.storages = storages;
        this.indexes = indexes;
        this.executor = executor;
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> joinColumns,
            Constraint constraint) {
        ConnectorSplitSource splits =
                connector.getSplits(transaction, session, table, OwnColumns.of(joinColumns), OwnColumns.of(constraint));
        try {
            ConnectorScan scan = dialect.scan(session, table);
            Map<String, ColumnHandle> stored = Maps.filterValues(
                    constraint.getAssignments(), column -> dialect.isStored(ComputedColumn.baseOf(column)));
            Filter filter = Filter.all(List.of(
                    dialect.filter(scan.predicate()), PushedExpressions.filter(constraint.getExpression(), stored)));
            List<ColumnHandle> joined = joinColumns.stream()
                    .map(ComputedColumn::baseOf)
                    .filter(dialect::isStored)
                    .toList();
            boolean mayPay = PruningProperties.isEnabled(session) && !(filter.equals(Filter.TRUE) && joined.isEmpty());
            TableAccess access =
                    mayPay ? dialect.access(transaction, session, table).orElse(null) : null;
            TableIndex index = access == null ? null : indexes.of(access);
            if (access != null && index != null && index.exists()) {
                boolean waits = OpenIndexes.hasIndexOnAny(index, scan, joined, _ -> true);
                return new PruningSplitSource(
                        splits,
                        new SplitPruner(
                                dialect, scan, filter, index, access.location(), storages.data(access), logOf(access)),
                        waits ? PruningProperties.joinWaitMillis(session) : 0,
                        executor);
            }
        } catch (RuntimeException e) {
            LOG.warn(e, "Reading %s without its index", table);
        }
        return joinColumns.stream().allMatch(OwnColumns::isOwn)
                ? splits
                : new PruningSplitSource(splits, null, 0, executor);
    }

    /** The query does not wait for its entry. */
    private BiConsumer<ScanLog.Scan, ScanPlan> logOf(TableAccess table) {
        return (scan, plan) -> storages.queryLog()
                .ifPresent(directory -> executor.execute(
                        () -> new ScanLog(directory, storages.data(table).locate("")).add(scan, plan)));
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function) {
        return connector.getSplits(transaction, session, function);
    }
}
