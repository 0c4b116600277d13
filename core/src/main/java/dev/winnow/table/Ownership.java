package dev.winnow.table;

import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.index.FileNames;
import dev.winnow.index.IndexStore;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Keeps a table from writing to an index directory outside it that is another table's. Its upkeep would take all that
 * is there for dead, and delete it.
 */
record Ownership(TableRoot table, TableRoot directory, TableOptions options) {
    /** What the definitions record as their table. */
    String name() {
        return nameOf(table);
    }

    static boolean isSame(TableRoot a, TableRoot b) {
        return nameOf(a).equals(nameOf(b));
    }

    private static String nameOf(TableRoot root) {
        return root.absolute().toString().replaceFirst("^s3[an]:", "s3:");
    }

    /**
     * Fails unless the directory is empty or this table's.
     *
     * @param creating whether an index is being added, and not one of the directory's kept up
     */
    void check(DataFiles data, IndexStore store, boolean creating) {
        IndexFiles index = IndexFiles.all(store, problem -> {});
        // The directory inside a table is that table's, wherever the two have been moved or copied.
        boolean inAnother = directory.absolute().name().equals(FileNames.DIRECTORY)
                && !index.files().isEmpty();
        String recorded = index.use(IndexView::owner);
        String owner =
                recorded.isEmpty() && inAnother ? nameOf(directory.absolute().parent()) : recorded;
        if (owner.equals(name())) {
            return;
        }
        List<FileIdentity> known = index.use(IndexView::recordedFiles);
        if (owner.isEmpty()) {
            // Format 1 names no table, and one that was overwritten since has nothing in common with its index.
            if (creating
                    && !known.isEmpty()
                    && !anyInCommon(known, data.snapshot().files(), Ownership::sameVersion)) {
                throw refusal("other files", "If they were this table's, refresh the index first");
            }
            return;
        }
        List<Storage.Entry> listing = data.snapshot().files();
        TableRoot former = TableRoot.of(owner, options);
        boolean isGone = former.names().isEmpty() && !former.parent().names().contains(former.name());
        // A move to another disk keeps only names and sizes. Another mount or address shows the very same files.
        boolean isThisTable = isGone
                ? anyInCommon(known, listing, Ownership::sameNameAndSize)
                : isSame(former, table) || anyInCommon(known, listing, Ownership::sameFile);
        if (!isThisTable) {
            throw refusal(owner, "If that table is gone, delete the directory");
        }
    }

    private static boolean anyInCommon(
            List<FileIdentity> known, List<Storage.Entry> listing, BiPredicate<FileIdentity, FileIdentity> alike) {
        Map<String, FileIdentity> byPath = new HashMap<>();
        listing.forEach(file -> byPath.put(file.identity().path(), file.identity()));
        return known.stream().anyMatch(file -> {
            FileIdentity listed = byPath.get(file.path());
            return listed != null && alike.test(file, listed);
        });
    }

    private static boolean sameNameAndSize(FileIdentity a, FileIdentity b) {
        return a.size() == b.size();
    }

    private static boolean sameVersion(FileIdentity a, FileIdentity b) {
        return a.size() == b.size() && a.modified() == b.modified() && a.version() == b.version();
    }

    private static boolean sameFile(FileIdentity a, FileIdentity b) {
        return a.fileId() != FileIdentity.NO_ID && a.equals(b);
    }

    private UsageException refusal(String owner, String otherwise) {
        return new UsageException(directory + " holds the index of " + owner + ", and can serve only one table. Give "
                + table + " an index directory of its own. " + otherwise + ".");
    }
}
