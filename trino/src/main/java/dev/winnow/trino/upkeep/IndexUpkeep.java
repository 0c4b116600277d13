package dev.winnow.trino.upkeep;

import static io.trino.spi.StandardErrorCode.GENERIC_USER_ERROR;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.Remedy;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.spi.TableFiles;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.work.Threads;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The indexes of one table, as one user reaches them. The core's failures become Trino's. */
final class IndexUpkeep {
    private static final Logger LOG = Logger.get(IndexUpkeep.class);

    private static final TableStatus NO_INDEX =
            new TableStatus(0, 0, 0, 0, 0, 0, 0, List.of(), Optional.empty(), Optional.empty());

    private final CatalogTable table;
    private final TrinoStorages storages;
    private final TableSource source;
    private final TableIndex index;
    private final BuildOptions options;

    IndexUpkeep(TrinoStorages storages, CatalogTable table, BooleanSupplier cancelled) {
        this.table = table;
        this.storages = storages;
        options = BuildOptions.defaults().withCancellation(cancelled);
        source = table.source(storages.data(table.access()));
        TableOptions logged =
                storages.queryLog().map(TableOptions.defaults()::withQueryLog).orElseGet(TableOptions::defaults);
        index = new TableIndex(storages.index(table.access()), logged.withWarnings(IndexUpkeep::warn));
    }

    List<Field> fileSchemas() {
        return call(() -> new TableFiles(index.snapshot(source)).schemas());
    }

    /** A table without an index is not listed, and none of its footers is read. */
    TableStatus status() {
        return call(() -> index.definitions().isEmpty() ? NO_INDEX : index.status(source));
    }

    void create(List<IndexSpec> specs) {
        build(() -> index.create(source, specs, options));
    }

    void refresh(boolean anew) {
        requireIndex();
        build(() -> anew
                ? index.rebuild(source, List.of(), OptionalDouble.empty(), options, null)
                : index.refresh(source, options, null));
    }

    void drop(String name) {
        requireIndex();
        call(() -> index.drop(List.of(name)));
    }

    private void requireIndex() {
        if (!index.exists() && call(index::definitions).isEmpty()) {
            throw new TrinoException(
                    INVALID_PROCEDURE_ARGUMENT, table.name() + " has no index. Create one with system.create_index.");
        }
    }

    /** On one thread, since a coordinator's heap and cores are meant for other work. */
    private void build(Supplier<BuildReport> work) {
        storages.checkMayWriteIndex(table.access().location());
        call(() -> Threads.using(Runnable::run, 1, work)).skipped().forEach(IndexUpkeep::warn);
    }

    private static void warn(String warning) {
        LOG.warn("%s", asProcedures(warning));
    }

    private static String asProcedures(String message) {
        return Remedy.reword(message, remedy -> switch (remedy) {
            case CREATE_INDEX -> "Call system.create_index.";
            case REFRESH -> "Call system.refresh_index.";
            case REBUILD -> "Call system.refresh_index with rebuild => true.";
            default -> remedy.toString();
        });
    }

    static <T> T call(Supplier<T> work) {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(IndexUpkeep.class.getClassLoader())) {
            return work.get();
        } catch (CancellationException e) {
            throw new TrinoException(
                    StandardErrorCode.USER_CANCELED,
                    "The build was cancelled. Call system.refresh_index to finish it.",
                    e);
        } catch (WinnowException e) {
            throw new TrinoException(
                    e instanceof UsageException ? INVALID_PROCEDURE_ARGUMENT : GENERIC_USER_ERROR,
                    asProcedures(String.valueOf(e.getMessage())),
                    e);
        }
    }
}
