package dev.winnow.trino.upkeep;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import dev.winnow.trino.storage.TrinoStorages;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MetadataProvider;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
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
    private final CatalogTable.Finder tables;
    private final TrinoStorages storages;
    private final MetadataProvider metadata;

    @Inject
    IndexProcedures(CatalogTable.Finder tables, TrinoStorages storages, MetadataProvider metadata) {
        this.tables = tables;
        this.storages = storages;
        this.metadata = metadata;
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
        CatalogTable table = writableTable(session, access, schemaName, tableName);
        IndexUpkeep indexes = upkeep(session, table);
        OptionalInt bytes = prefix == null
                ? OptionalInt.empty()
                : OptionalInt.of(Math.clamp(prefix, Integer.MIN_VALUE, Integer.MAX_VALUE));
        indexes.create(IndexUpkeep.call(
                () -> table.indexesOn(columnName, Optional.ofNullable(indexName), bytes, indexes::fileSchemas).stream()
                        .map(index -> fpp == null ? index : index.withFpp(fpp))
                        .toList()));
    }

    public void refreshIndex(
            ConnectorSession session,
            ConnectorAccessControl access,
            String schemaName,
            String tableName,
            @Nullable Boolean rebuild) {
        upkeep(session, writableTable(session, access, schemaName, tableName)).refresh(rebuild != null && rebuild);
    }

    public void dropIndex(
            ConnectorSession session,
            ConnectorAccessControl access,
            String schemaName,
            String tableName,
            String indexName) {
        checkProcedureArgument(indexName != null, "index_name cannot be null");
        upkeep(session, writableTable(session, access, schemaName, tableName)).drop(indexName);
    }

    private CatalogTable writableTable(
            ConnectorSession session, ConnectorAccessControl access, String schemaName, String tableName) {
        checkProcedureArgument(schemaName != null && !schemaName.isEmpty(), "schema_name cannot be null or empty");
        checkProcedureArgument(tableName != null && !tableName.isEmpty(), "table_name cannot be null or empty");
        SchemaTableName name = new SchemaTableName(schemaName, tableName);
        // Trino supplies the context.
        access.checkCanInsertIntoTable(null, name, Optional.empty());
        return IndexUpkeep.call(() -> tables.find(session, name));
    }

    private IndexUpkeep upkeep(ConnectorSession session, CatalogTable table) {
        return new IndexUpkeep(storages, table, () -> hasEnded(session));
    }

    /**
     * Trino does not interrupt a procedure whose query is cancelled or fails, but it ends the query's transaction, after
     * which every look-up fails. This one is in no catalog, so it asks no metastore and has no other way to fail.
     */
    private boolean hasEnded(ConnectorSession session) {
        try {
            metadata.getRelationMetadata(session, new CatalogSchemaTableName("$none", "none", "none"));
            return false;
        } catch (TrinoException e) {
            return true;
        }
    }
}
