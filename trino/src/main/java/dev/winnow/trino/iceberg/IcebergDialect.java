package dev.winnow.trino.iceberg;

import com.google.inject.Inject;
import dev.winnow.trino.scan.ConnectorScan;
import dev.winnow.trino.scan.Dialect;
import dev.winnow.trino.scan.SplitRead;
import dev.winnow.trino.storage.TableAccess;
import dev.winnow.trino.storage.TrinoStorages;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergTableCredentials;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.IcebergTransactionManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.type.TypeManager;
import java.util.Optional;

/** The Iceberg connector. */
final class IcebergDialect implements Dialect {
    private final IcebergTransactionManager transactions;
    private final IcebergFileSystemFactory fileSystems;
    private final TypeManager types;

    @Inject
    IcebergDialect(IcebergTransactionManager transactions, IcebergFileSystemFactory fileSystems, TypeManager types) {
        this.transactions = transactions;
        this.fileSystems = fileSystems;
        this.types = types;
    }

    @Override
    public boolean isStored(ColumnHandle column) {
        return IcebergColumns.isStored(column);
    }

    @Override
    public ConnectorScan scan(ConnectorSession session, ConnectorTableHandle table) {
        return new TrinoIcebergScan(session, (IcebergTableHandle) table, types);
    }

    @Override
    public Optional<TableAccess> access(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table) {
        IcebergTableHandle handle = (IcebergTableHandle) table;
        // OPTIMIZE deletes every file that the connector lists for it, so it must read them all.
        if (handle.isRecordScannedFiles() || !TrinoStorages.hasScheme(handle.getTableLocation())) {
            return Optional.empty();
        }
        ConnectorIdentity user = session.getIdentity();
        return transactions
                .get(transaction, user)
                .getTableCredentials(session, table)
                .map(vended -> new TableAccess(
                        user,
                        handle.getTableLocation(),
                        () -> fileSystems.create(user, (IcebergTableCredentials) vended)));
    }

    @Override
    public TrinoFileSystem fileSystem(SplitRead read) {
        return fileSystems.create(read.session().getIdentity(), (IcebergTableCredentials)
                read.credentials().orElseThrow());
    }

    /** Its readers know only UTC. */
    @Override
    public boolean nodesShareZone() {
        return true;
    }
}
