package dev.winnow.table;

import dev.winnow.BuildReport;
import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.index.FileNames;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.DataFiles;
import dev.winnow.rewrite.Rewriter;
import dev.winnow.spi.source.DirectorySource;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's data and index are.
 *
 * @param ownership null if the index directory can be no other table's
 */
public record TableLocation(
        TableSource source, Storage index, @Nullable Ownership ownership) {
    public static TableLocation of(String location, TableOptions options) {
        TableRoot root = TableRoot.of(location, options);
        TableSource data;
        TableRoot index;
        boolean isFile = root.isFile();
        ManagedTables.refusePartOfOne(root, isFile);
        if (isFile) {
            data = new SingleFileSource(root.parent().storage(), root.name());
            // Apart from the directory's own index, whose upkeep would otherwise take the other files for dead. The
            // suffix keeps patterns such as **/*.parquet from matching the folder.
            index = root.parent().resolve(FileNames.DIRECTORY).resolve(root.name() + ".index");
        } else {

            data = new DirectorySource(root.storage());
            index = root.resolve(FileNames.DIRECTORY);
        }
        TableRoot chosen = options.indexDirectory()
                .map(directory -> TableRoot.of(directory, options))
                .orElse(index);
        boolean isOwn = options.indexDirectory().isEmpty() || Ownership.isSame(chosen, index);
        return new TableLocation(data, chosen.storage(), isOwn ? null : new Ownership(root, chosen, options));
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
