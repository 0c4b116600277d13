package dev.winnow.trino.upkeep;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import com.google.inject.Provider;
import dev.winnow.IndexStatus;
import dev.winnow.TableStatus;
import dev.winnow.trino.storage.TrinoStorages;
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

/** {@code "table$indexes"}. Access control treats it as it does the connector's own {@code "table$partitions"}. */
public final class IndexesTable {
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

    /** The Hive connector's metadata, through which tables are found, is itself made with this table. */
    private final Provider<CatalogTable.Finder> tables;

    private final TrinoStorages storages;

    @Inject
    IndexesTable(Provider<CatalogTable.Finder> tables, TrinoStorages storages) {
        this.tables = tables;
        this.storages = storages;
    }

    /** The table whose indexes a name stands for, if it is such a name. */
    public static Optional<SchemaTableName> sourceOf(SchemaTableName name) {
        String table = name.getTableName();
        return table.endsWith(SUFFIX) && !table.equals(SUFFIX)
                ? Optional.of(
                        new SchemaTableName(name.getSchemaName(), table.substring(0, table.length() - SUFFIX.length())))
                : Optional.empty();
    }

    /** A table that can have no index has no rows here. */
    public SystemTable of(ConnectorSession session, SchemaTableName name, boolean mayHaveIndex) {
        return SystemTables.createSystemTable(
                new ConnectorTableMetadata(name, COLUMNS),
                _ -> rows(session, sourceOf(name).orElseThrow(), mayHaveIndex));
    }

    private RecordCursor rows(ConnectorSession session, SchemaTableName table, boolean mayHaveIndex) {
        InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(COLUMNS);
        if (mayHaveIndex) {
            TableStatus status = new IndexUpkeep(
                            storages, IndexUpkeep.call(() -> tables.get().find(session, table)), () -> false)
                    .status();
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
