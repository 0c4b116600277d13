package dev.winnow.trino.upkeep;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.trino.storage.TrinoStorages;
import io.trino.metastore.Table;
import io.trino.plugin.hive.HiveMetadata;
import io.trino.plugin.hive.SystemTableProvider;
import io.trino.plugin.hive.util.SystemTables;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code "table$indexes"}. The Hive connector's access control treats it as it does {@code "table$partitions"}. */
public final class IndexesTable implements SystemTableProvider {
    private static final String SUFFIX = "$indexes";

    private static final List<ColumnMetadata> COLUMNS = List.of(
            new ColumnMetadata("index_name", VARCHAR),
            new ColumnMetadata("columns", VARCHAR),
            new ColumnMetadata("prefix", BIGINT),
            new ColumnMetadata("fpp", DOUBLE),
            new ColumnMetadata("files_covered", BIGINT),
            new ColumnMetadata("file_count", BIGINT),
            new ColumnMetadata("rows_covered", BIGINT),
            new ColumnMetadata("row_count", BIGINT),
            new ColumnMetadata("segments", BIGINT),
            new ColumnMetadata("size_bytes", BIGINT),
            new ColumnMetadata("needs", VARCHAR));

    private final TrinoStorages storages;

    @Inject
    IndexesTable(TrinoStorages storages) {
        this.storages = storages;
    }

    @Override
    public Optional<SchemaTableName> getSourceTableName(SchemaTableName name) {
        String table = name.getTableName();
        return table.endsWith(SUFFIX) && !table.equals(SUFFIX)
                ? Optional.of(
                        new SchemaTableName(name.getSchemaName(), table.substring(0, table.length() - SUFFIX.length())))
                : Optional.empty();
    }

    @Override
    public Optional<SystemTable> getSystemTable(HiveMetadata metadata, ConnectorSession session, SchemaTableName name) {
        return getSourceTableName(name)
                .flatMap(source -> metadata.getMetastore().getTable(source.getSchemaName(), source.getTableName()))
                .map(table -> SystemTables.createSystemTable(
                        new ConnectorTableMetadata(name, COLUMNS), _ -> rows(session, table)));
    }

    private RecordCursor rows(ConnectorSession session, Table table) {
        InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(COLUMNS);
        if (TrinoStorages.obstacle(table).isEmpty()) {
            TableStatus status = new HiveTableIndexes(storages, session, table).status();
            for (IndexStatus index : status.indexes()) {
                rows.addRow(
                        index.name(),
                        String.join(", ", index.columns()),
                        index.prefix().isPresent() ? Long.valueOf(index.prefix().getAsInt()) : null,
                        index.fpp().isPresent() ? Double.valueOf(index.fpp().getAsDouble()) : null,
                        index.filesCovered(),
                        status.files(),
                        index.rowsCovered(),
                        status.rows(),
                        (long) index.segments(),
                        index.bytes(),
                        index.upkeep() == IndexStatus.Upkeep.NONE
                                ? null
                                : index.upkeep().name().toLowerCase(Locale.ROOT));
            }
        }
        return rows.build().cursor();
    }
}
