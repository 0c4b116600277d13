package dev.winnow.table;

import dev.winnow.BuildReport;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.index.FileNames;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.rewrite.Rewriter;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.source.TableFormat;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's data and index are.
 *
 * @param ownership null if the index directory can be no other table's
 * @param whereElse if the index directory is empty, where the index that was meant may be
 */
public record TableLocation(
        TableSource source, Storage index, @Nullable Ownership ownership, Supplier<Optional<String>> whereElse) {
    public TableLocation(TableSource source, Storage index) {
        this(source, index, null, Optional::empty);
    }

    public static TableLocation of(String location, TableOptions options) {
        if (!options.catalog().isEmpty()) {
            return of(TableFormats.open(TableFormat.ICEBERG, location, options), options);
        }
        TableRoot root = TableRoot.of(location, options);
        Supplier<@Nullable String> log = TableFormats.lookInto(root);
        boolean isFile = root.isFile();
        String format = log.get();
        if (format != null) {
            return of(TableFormats.open(format, location, options), options);
        }
        ManagedTables.refusePartOfOne(root, isFile);
        if (options.asOf().isPresent()) {
            throw new UsageException(
                    root + " is not an Iceberg or Delta table, so it has no snapshots. Read it without naming one.");
        }
        // Apart from the directory's own index, whose upkeep would otherwise take the other files for dead. The
        // suffix keeps patterns such as **/*.parquet from matching the folder.
        return isFile
                ? of(new SingleFileSource(root.parent().storage(), root.name()), root, root.name() + ".index", options)
                : of(new DirectorySource(root.storage()), root, null, options);
    }

    private static TableLocation of(TableSource logged, TableOptions options) {
        TableOptions completed = completed(options, logged.settings());
        return of(logged, TableRoot.of(logged.location(), completed), null, completed);
    }

    /** The index directory of a table with a log, which has no source yet. */
    static Storage indexOf(String folder, Map<String, String> settings, TableOptions options) {
        TableOptions completed = completed(options, settings);
        TableRoot root = TableRoot.of(folder, completed);
        return of(new DirectorySource(root.storage()), root, null, completed).index();
    }

    /** The user's own settings count before the catalog's. */
    private static TableOptions completed(TableOptions options, Map<String, String> ofCatalog) {
        TableOptions completed = options;
        for (Map.Entry<String, String> setting : ofCatalog.entrySet()) {
            completed = completed.withSetting(
                    setting.getKey(), options.settings().getOrDefault(setting.getKey(), setting.getValue()));
        }
        return completed;
    }

    /** The index of a single file has a folder of its own. */
    private static TableLocation of(TableSource data, TableRoot table, @Nullable String folder, TableOptions options) {
        TableRoot directory = folder == null ? table : table.parent();
        TableRoot inside = within(directory.resolve(FileNames.DIRECTORY), folder);
        if (options.indexDirectory().isPresent()) {
            TableRoot chosen = TableRoot.of(options.indexDirectory().get(), options);
            return new TableLocation(
                    data,
                    chosen.storage(),
                    Ownership.isSame(chosen, inside) ? null : new Ownership(table, chosen, options),
                    () -> Optional.of(IndexWhereabouts.ofEmptyDirectory(table, chosen)));
        }
        return new TableLocation(
                data,
                within(usualIndex(directory, options), folder).storage(),
                null,
                () -> data.mayHaveStrayFiles()
                        ? IndexWhereabouts.ofFolder(table, above -> usualIndex(above, options))
                        : Optional.empty());
    }

    private static TableRoot usualIndex(TableRoot directory, TableOptions options) {
        return options.indexRoot().isEmpty()
                ? directory.resolve(FileNames.DIRECTORY)
                : TableRoot.of(options.indexRoot().get(), options).resolve(directory.underRoot());
    }

    private static TableRoot within(TableRoot directory, @Nullable String folder) {
        return folder == null ? directory : directory.resolve(folder);
    }

    public static Storage storage(String location, Map<String, String> settings) {
        return TableRoot.of(location, settings).storage();
    }

    public static void refusePartOfTable(String directory, Map<String, String> settings) {
        ManagedTables.refusePartOfOne(TableRoot.of(directory, settings), false);
    }

    Optional<String> whyUnindexed(Manifest manifest, IndexFiles files) {
        if (!files.problems().isEmpty()) {
            return Optional.empty(); // Those have said why.
        }
        return files.files().isEmpty()
                ? whereElse.get()
                : files.use(view -> IndexWhereabouts.ofStranger(manifest, view, id()));
    }

    /** What the index's definitions record as their table. */
    public String id() {
        return ownership == null ? "" : ownership.name();
    }

    /** Fails if the index directory is another table's. An index is either being created, or kept up. */
    public void checkOwner(boolean creating) {
        if (ownership != null) {
            ownership.check(new DataFiles(source), new IndexStore(index), creating);
        }
    }

    /** Rewrites into a directory on a local disk or in a remote store. */
    public static BuildReport rewrite(Rewriter rewriter, String target, TableOptions options) {
        TableRoot root = TableRoot.of(target, options);
        if (root instanceof LocalRoot local) {
            return rewriter.write(local.path());
        }
        if (root.isFile()) {
            throw new UsageException(root + " is a file. Name a new directory.");
        }
        return rewriter.upload(root.storage());
    }
}
