package dev.winnow.trino.upkeep;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import dev.winnow.trino.filter.HiveFormat;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.storage.TrinoStorages;
import io.trino.metastore.Table;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.TransactionalMetadata;
import io.trino.plugin.hive.TransactionalMetadataFactory;
import io.trino.plugin.hive.util.HiveUtil;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import io.trino.spi.type.TypeManager;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The procedures in {@code system}. They run on the coordinator, for users who may insert into the table. */
public final class IndexProcedures {
    private final TransactionalMetadataFactory metadataFactory;
    private final TypeManager types;
    private final HiveConfig config;
    private final TrinoStorages storages;

    @Inject
    IndexProcedures(
            TransactionalMetadataFactory metadataFactory,
            TypeManager types,
            HiveConfig config,
            TrinoStorages storages) {
        this.metadataFactory = metadataFactory;
        this.types = types;
        this.config = config;
        this.storages = storages;
    }

    public Procedure createIndexProcedure() {
        return procedure(
                "create_index",
                "createIndex",
                new Argument("COLUMN_NAME", VARCHAR),
                new Argument("INDEX_NAME", VARCHAR, false, null),
                new Argument("FPP", DOUBLE, false, null),
                new Argument("PREFIX", BIGINT, false, null));
    }

    public Procedure refreshIndexProcedure() {
        return procedure("refresh_index", "refreshIndex", new Argument("REBUILD", BOOLEAN, false, false));
    }

    public Procedure dropIndexProcedure() {
        return procedure("drop_index", "dropIndex", new Argument("INDEX_NAME", VARCHAR));
    }

    private Procedure procedure(String name, String methodName, Argument... more) {
        List<Argument> arguments =
                new ArrayList<>(List.of(new Argument("SCHEMA_NAME", VARCHAR), new Argument("TABLE_NAME", VARCHAR)));
        arguments.addAll(List.of(more));
        Method method = Arrays.stream(IndexProcedures.class.getMethods())
                .filter(each -> each.getName().equals(methodName))
                .findFirst()
                .orElseThrow();
        try {
            return new Procedure(
                    "system",
                    name,
                    arguments,
                    MethodHandles.lookup().unreflect(method).bindTo(this));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    public void createIndex(
            ConnectorSession session,
            ConnectorAccessControl access,
            String schemaName,
            String tableName,
            String columnName,
            @Nullable String indexName,
            @Nullable Double fpp,
            @Nullable Long prefix) {
        checkProcedureArgument(columnName != null, "column_name cannot be null");
        Table table = writableTable(session, access, schemaName, tableName);
        HiveTableIndexes indexes = new HiveTableIndexes(storages, session, table);
        HiveFormat format =
                HiveFormat.of(table.getStorage().getStorageFormat().getSerde()).orElseThrow();
        StoredKeys keys = new StoredKeys(
                Reader.of(format, session, config),
                HiveUtil.hiveColumnHandles(table, types, HiveSessionProperties.getTimestampPrecision(session)).stream()
                        .filter(column -> !column.isHidden())
                        .toList(),
                indexes.fileSchemas());
        OptionalInt bytes = prefix == null
                ? OptionalInt.empty()
                : OptionalInt.of(Math.clamp(prefix, Integer.MIN_VALUE, Integer.MAX_VALUE));
        indexes.create(
                HiveTableIndexes.call(() -> keys.indexes(columnName, Optional.ofNullable(indexName), bytes).stream()
                        .map(index -> fpp == null ? index : index.withFpp(fpp))
                        .toList()));
    }

    public void refreshIndex(
            ConnectorSession session,
            ConnectorAccessControl access,
            String schemaName,
            String tableName,
            @Nullable Boolean rebuild) {
        new HiveTableIndexes(storages, session, writableTable(session, access, schemaName, tableName))
                .refresh(rebuild != null && rebuild);
    }

    public void dropIndex(
            ConnectorSession session,
            ConnectorAccessControl access,
            String schemaName,
            String tableName,
            String indexName) {
        checkProcedureArgument(indexName != null, "index_name cannot be null");
        new HiveTableIndexes(storages, session, writableTable(session, access, schemaName, tableName)).drop(indexName);
    }

    private Table writableTable(
            ConnectorSession session, ConnectorAccessControl access, String schemaName, String tableName) {
        checkProcedureArgument(schemaName != null && !schemaName.isEmpty(), "schema_name cannot be null or empty");
        checkProcedureArgument(tableName != null && !tableName.isEmpty(), "table_name cannot be null or empty");
        SchemaTableName name = new SchemaTableName(schemaName, tableName);
        // Trino supplies the context.
        access.checkCanInsertIntoTable(null, name, Optional.empty());
        Table table = HiveTableIndexes.call(() -> find(session, name));
        TrinoStorages.obstacle(table).ifPresent(obstacle -> {
            throw new TrinoException(NOT_SUPPORTED, name + " " + obstacle + ", so it cannot have an index.");
        });
        return table;
    }

    private Table find(ConnectorSession session, SchemaTableName name) {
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
