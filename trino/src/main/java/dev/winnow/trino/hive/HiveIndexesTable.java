package dev.winnow.trino.hive;

import com.google.inject.Inject;
import dev.winnow.trino.upkeep.IndexesTable;
import io.trino.plugin.hive.HiveMetadata;
import io.trino.plugin.hive.SystemTableProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import java.util.Optional;

/** The Hive connector's access control checks the rights to the table behind a name that is provided this way. */
final class HiveIndexesTable implements SystemTableProvider {
    private final IndexesTable indexes;

    @Inject
    HiveIndexesTable(IndexesTable indexes) {
        this.indexes = indexes;
    }

    @Override
    public Optional<SchemaTableName> getSourceTableName(SchemaTableName name) {
        return IndexesTable.sourceOf(name);
    }

    @Override
    public Optional<SystemTable> getSystemTable(HiveMetadata metadata, ConnectorSession session, SchemaTableName name) {
        return getSourceTableName(name)
                .flatMap(source -> metadata.getMetastore().getTable(source.getSchemaName(), source.getTableName()))
                .map(table ->
                        indexes.of(session, name, HiveTables.obstacle(table).isEmpty()));
    }
}
