package dev.winnow.trino.iceberg;

import dev.winnow.trino.storage.TrinoStorages;
import dev.winnow.trino.upkeep.IndexesTable;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import java.util.Optional;

/** Adds the table of indexes to the connector's own metadata tables. */
final class IcebergIndexesTable implements ConnectorMetadata {
    private final ConnectorMetadata iceberg;
    private final IndexesTable indexes;

    IcebergIndexesTable(ConnectorMetadata iceberg, IndexesTable indexes) {
        this.iceberg = iceberg;
        this.indexes = indexes;
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name) {
        Optional<SchemaTableName> source = IndexesTable.sourceOf(name);
        if (source.isEmpty()) {
            return iceberg.getSystemTable(session, name);
        }
        return iceberg.getTableHandle(session, source.get(), Optional.empty(), Optional.empty())
                        instanceof IcebergTableHandle table
                ? Optional.of(indexes.of(session, name, TrinoStorages.hasScheme(table.getTableLocation())))
                : Optional.empty();
    }
}
