package dev.winnow.trino.hive;

import com.google.inject.Inject;
import dev.winnow.IndexSpec;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.SplitFormat;
import dev.winnow.trino.storage.TableAccess;
import dev.winnow.trino.storage.TrinoStorages;
import dev.winnow.trino.upkeep.CatalogTable;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.metastore.Table;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.TransactionalMetadata;
import io.trino.plugin.hive.TransactionalMetadataFactory;
import io.trino.plugin.hive.util.AcidTables;
import io.trino.plugin.hive.util.HiveUtil;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.type.TypeManager;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** The metastore's tables. */
final class HiveTables implements CatalogTable.Finder {
    private final TransactionalMetadataFactory metadataFactory;
    private final TrinoFileSystemFactory fileSystems;
    private final TypeManager types;
    private final HiveConfig config;

    @Inject
    HiveTables(
            TransactionalMetadataFactory metadataFactory,
            TrinoFileSystemFactory fileSystems,
            TypeManager types,
            HiveConfig config) {
        this.metadataFactory = metadataFactory;
        this.fileSystems = fileSystems;
        this.types = types;
        this.config = config;
    }

    /** Why a table can have no index in Trino, as the end of a sentence that starts with its name. */
    static Optional<String> obstacle(Table table) {
        if (AcidTables.isTransactionalTable(table.getParameters())) {
            return Optional.of("is transactional");
        }
        String serde = table.getStorage().getStorageFormat().getSerDeNullable();
        boolean managed =
                HiveUtil.isIcebergTable(table) || HiveUtil.isDeltaLakeTable(table) || HiveUtil.isHudiTable(table);
        if (managed || serde == null || HiveColumns.format(serde).isEmpty()) {
            return Optional.of("is not a Hive table of ORC or Parquet files");
        }
        return table.getStorage()
                        .getOptionalLocation()
                        .filter(TrinoStorages::hasScheme)
                        .isEmpty()
                ? Optional.of(CatalogTable.NO_SCHEME)
                : Optional.empty();
    }

    static TableAccess access(Table table, ConnectorSession session, TrinoFileSystemFactory fileSystems) {
        return new TableAccess(
                session.getIdentity(),
                table.getStorage().getLocation(),
                () -> fileSystems.create(session.getIdentity()));
    }

    @Override
    public CatalogTable find(ConnectorSession session, SchemaTableName name) {
        Table table = load(session, name);
        obstacle(table).ifPresent(obstacle -> {
            throw CatalogTable.refusal(name, obstacle);
        });
        return new CatalogTable() {
            @Override
            public SchemaTableName name() {
                return name;
            }

            @Override
            public TableAccess access() {
                return HiveTables.access(table, session, fileSystems);
            }

            @Override
            public TableSource source(Storage data) {
                return new DirectorySource(data);
            }

            @Override
            public List<IndexSpec> indexesOn(
                    String key, Optional<String> indexName, OptionalInt prefix, Supplier<List<Field>> fileSchemas) {
                SplitFormat format = HiveColumns.format(
                                table.getStorage().getStorageFormat().getSerde())
                        .orElseThrow();
                List<HiveColumnHandle> columns =
                        HiveUtil.hiveColumnHandles(table, types, HiveSessionProperties.getTimestampPrecision(session))
                                .stream()
                                .filter(column -> !column.isHidden())
                                .toList();
                return new StoredKeys(
                                HiveScan.reader(format, session, config),
                                HiveColumns.of(format, session),
                                columns,
                                fileSchemas.get())
                        .indexes(key, indexName, prefix);
            }
        };
    }

    private Table load(ConnectorSession session, SchemaTableName name) {
        TransactionalMetadata metadata = metadataFactory.create(session.getIdentity(), true);
        metadata.beginQuery(session);
        try {
            return metadata.getMetastore()
                    .getTable(name.getSchemaName(), name.getTableName())
                    .orElseThrow(() -> new TableNotFoundException(name));
        } finally {
            metadata.cleanupQuery(session);
        }
    }
}
