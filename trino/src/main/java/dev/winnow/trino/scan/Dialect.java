package dev.winnow.trino.scan;

import dev.winnow.trino.filter.ComputedColumn;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.storage.TableAccess;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.predicate.TupleDomain;
import java.util.Optional;

/** What pruning must know of one of Trino's connectors. */
public interface Dialect {
    /** False for hidden columns and others that no file holds. The connector prunes by those itself. */
    boolean isStored(ColumnHandle column);

    ConnectorScan scan(ConnectorSession session, ConnectorTableHandle table);

    /** On the coordinator. Empty if the table can have no index, or the statement must read all its files. */
    Optional<TableAccess> access(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table);

    /** On a worker. */
    TrinoFileSystem fileSystem(SplitRead read);

    /** Whether the coordinator's readers show times as each worker's do. */
    boolean nodesShareZone();

    /** What some domains say of the columns in the files. */
    default Filter filter(TupleDomain<ColumnHandle> domains) {
        return Filter.of(domains.filter((column, _) -> isStored(ComputedColumn.baseOf(column))));
    }
}
