package dev.winnow.trino.upkeep;

import static io.trino.spi.StandardErrorCode.GENERIC_USER_ERROR;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.build.Job;
import dev.winnow.build.Upkeep;
import dev.winnow.data.Field;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.DataFiles;
import dev.winnow.storage.Storage;
import dev.winnow.table.IndexedTable;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.metastore.Table;
import io.trino.plugin.hive.HiveErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorSession;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/** The indexes of one table, as one user reaches them. The core's failures become Trino's. */
final class TableIndexes {
    private static final Logger LOG = Logger.get(TableIndexes.class);

    private final Table table;
    private final TrinoStorages storages;
    private final DataFiles data;
    private final Storage index;
    private final IndexedTable core;

    TableIndexes(TrinoStorages storages, ConnectorSession session, Table table) {
        this.table = table;
        this.storages = storages;
        String location = table.getStorage().getLocation();
        data = new DataFiles(storages.data(session.getIdentity(), location), null);
        index = storages.index(session.getIdentity(), location);
        core = new IndexedTable(data, index, TableOptions.defaults().withWarnings(TableIndexes::warn));
    }

    List<Field> fileSchemas() {
        return call(() -> core.snapshot().manifest().schema().fileSchemas());
    }

    /** A table without an index is not listed, and none of its footers is read. */
    TableStatus status() {
        return exists() ? call(core::status) : new TableStatus(0, 0, 0, 0, 0, List.of());
    }

    void create(List<IndexSpec> specs) {
        report(call(() -> upkeep().create(specs)));
    }

    void refresh(boolean anew) {
        requireIndex();
        report(call(() -> anew ? upkeep().rebuild(List.of(), OptionalDouble.empty()) : upkeep().refresh()));
    }

    void drop(String name) {
        requireIndex();
        call(() -> core.drop(List.of(name)));
    }

    private boolean exists() {
        try {
            return !new IndexStore(index).list().isEmpty();
        } catch (IOException e) {
            throw new TrinoException(HiveErrorCode.HIVE_FILESYSTEM_ERROR, "Cannot list " + index.locate(""), e);
        }
    }

    private void requireIndex() {
        if (!exists()) {
            throw new TrinoException(
                    INVALID_PROCEDURE_ARGUMENT,
                    table.getSchemaTableName() + " has no index. Create one with system.create_index.");
        }
    }

    private Upkeep upkeep() {
        storages.checkMayWriteIndex(table.getStorage().getLocation());
        Job job = new Job(BuildOptions.defaults(), ZoneOffset.UTC);
        return new Upkeep(data, new IndexStore(index), job, TableIndexes::warn).sparingly();
    }

    private static void report(BuildReport report) {
        report.skipped().forEach(TableIndexes::warn);
    }

    private static void warn(String warning) {
        LOG.warn("%s", warning);
    }

    static <T> T call(Supplier<T> work) {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(TableIndexes.class.getClassLoader())) {
            return work.get();
        } catch (WinnowException e) {
            throw new TrinoException(
                    e instanceof UsageException ? INVALID_PROCEDURE_ARGUMENT : GENERIC_USER_ERROR, e.getMessage(), e);
        }
    }
}
