package dev.winnow.trino.hive;

import com.google.inject.Inject;
import dev.winnow.trino.scan.ConnectorScan;
import dev.winnow.trino.scan.Dialect;
import dev.winnow.trino.scan.SplitRead;
import dev.winnow.trino.storage.TableAccess;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.HiveTransactionManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.TypeManager;
import java.util.Optional;

/** The Hive connector. */
final class HiveDialect implements Dialect {
    private final HiveTransactionManager transactions;
    private final TrinoFileSystemFactory fileSystems;
    private final TypeManager types;
    private final HiveConfig config;
    private final boolean namesZone;

    @Inject
    HiveDialect(
            HiveTransactionManager transactions,
            TrinoFileSystemFactory fileSystems,
            TypeManager types,
            HiveConfig config,
            HiveZoneConfig zone) {
        this.transactions = transactions;
        this.fileSystems = fileSystems;
        this.types = types;
        this.config = config;
        namesZone = zone.getParquetTimeZone() != null;
    }

    @Override
    public boolean isStored(ColumnHandle column) {
        return HiveColumns.isStored(column);
    }

    @Override
    public ConnectorScan scan(ConnectorSession session, ConnectorTableHandle table) {
        return new HiveScan(session, (HiveTableHandle) table, types, config);
    }

    @Override
    public Optional<TableAccess> access(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table) {
        HiveTableHandle handle = (HiveTableHandle) table;
        // OPTIMIZE deletes every file that the connector lists for it, so it must read them all.
        return handle.isRecordScannedFiles()
                ? Optional.empty()
                : transactions
                        .get(transaction, session.getIdentity())
                        .getMetastore()
                        .getTable(handle.getSchemaName(), handle.getTableName())
                        .filter(found -> HiveTables.obstacle(found).isEmpty())
                        .map(found -> HiveTables.access(found, session, fileSystems));
    }

    @Override
    public TrinoFileSystem fileSystem(SplitRead read) {
        return fileSystems.create(read.session());
    }

    /** Unless the catalog names a zone, each worker shows instants in that of its own JVM. */
    @Override
    public boolean nodesShareZone() {
        return namesZone;
    }
}
