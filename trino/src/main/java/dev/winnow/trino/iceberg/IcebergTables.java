package dev.winnow.trino.iceberg;

import com.google.inject.Inject;
import dev.winnow.IndexSpec;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.storage.TableAccess;
import dev.winnow.trino.storage.TrinoStorages;
import dev.winnow.trino.upkeep.CatalogTable;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergTableCredentials;
import io.trino.plugin.iceberg.catalog.TrinoCatalogFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.apache.iceberg.Table;

/** The catalog's tables. */
final class IcebergTables implements CatalogTable.Finder {
    private final TrinoCatalogFactory catalogs;
    private final IcebergFileSystemFactory fileSystems;

    @Inject
    IcebergTables(TrinoCatalogFactory catalogs, IcebergFileSystemFactory fileSystems) {
        this.catalogs = catalogs;
        this.fileSystems = fileSystems;
    }

    @Override
    public CatalogTable find(ConnectorSession session, SchemaTableName name) {
        ConnectorIdentity user = session.getIdentity();
        Table table = catalogs.create(user).loadTable(session, name);
        if (!TrinoStorages.hasScheme(table.location())) {
            throw CatalogTable.refusal(name, CatalogTable.NO_SCHEME);
        }
        // An index would hold some of its values in the clear.
        if (table.properties().containsKey("encryption.key-id")) {
            throw CatalogTable.refusal(name, "is encrypted");
        }
        return new CatalogTable() {
            @Override
            public SchemaTableName name() {
                return name;
            }

            @Override
            public TableAccess access() {
                return new TableAccess(
                        user,
                        table.location(),
                        () -> fileSystems.create(user, IcebergTableCredentials.forFileIO(table.io())));
            }

            @Override
            public TableSource source(Storage data) {
                return new TrinoIcebergSource(table, data);
            }

            /** The core finds the key in the table's declared columns, and keeps their ids. */
            @Override
            public List<IndexSpec> indexesOn(
                    String key, Optional<String> indexName, OptionalInt prefix, Supplier<List<Field>> fileSchemas) {
                IndexSpec index = indexName.map(IndexSpec.on(key)::withName).orElseGet(() -> IndexSpec.on(key));
                return List.of(prefix.isPresent() ? index.withPrefix(prefix.getAsInt()) : index);
            }
        };
    }
}
