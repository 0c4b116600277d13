package dev.winnow.table;

import dev.winnow.Remedy;
import dev.winnow.index.FileNames;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.text.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Finds out why a query gets nothing from an index that its user may well believe in. */
final class IndexWhereabouts {
    private IndexWhereabouts() {}

    /** For an index directory that was named, and holds no index. */
    static String ofEmptyDirectory(TableRoot table, TableRoot directory) {
        String nearest = directory instanceof LocalRoot
                ? Names.nearest(directory.name(), directory.absolute().parent().names())
                : null;
        boolean better = nearest != null
                && !nearest.equals(directory.name())
                && holdsIndex(directory.parent().resolve(nearest));
        return table + " has no index in " + directory + ". "
                + (better
                        ? "Did you mean " + directory.parent().resolve(Objects.requireNonNull(nearest)) + "?"
                        : "Check that path. If it is right, the index has yet to be built. " + Remedy.CREATE_INDEX);
    }

    /** For a directory without an index, which may be a part of a table that has one. */
    static Optional<String> ofFolder(TableRoot folder, UnaryOperator<TableRoot> indexOf) {
        // In a remote store each look is a request, so only partition folders lead upwards.
        for (TableRoot part = folder.absolute(); isPartOfParent(part); part = part.parent()) {
            if (holdsIndex(indexOf.apply(part.parent()))) {
                return Optional.of(
                        folder + " is read without an index, as the one of " + part.parent()
                                + " serves only that whole table. Name that table, and choose its partitions in the predicate.");
            }
        }
        return Optional.empty();
    }

    private static boolean isPartOfParent(TableRoot folder) {
        String name = folder.name();
        return name.contains("=") || (folder instanceof LocalRoot && name.matches("[^._].*"));
    }

    private static boolean holdsIndex(TableRoot directory) {
        return directory.names().stream().anyMatch(FileNames::isOwn);
    }

    /** For an index that knows none of the table's files. Empty if it is only waiting for a refresh. */
    static Optional<String> ofStranger(Manifest manifest, IndexView view, String table) {
        if (!view.zoneMaps(manifest).isEmpty() || view.zoneMapSegments().isEmpty()) {
            return Optional.empty();
        }
        String unused = "The index knows none of the files of "
                + manifest.data().location() + ", so they are read without it. ";
        if (!view.owner().isEmpty() && !table.isEmpty() && !view.owner().equals(table)) {
            return Optional.of(unused + "It was built for " + view.owner()
                    + ". Any other table needs an index directory of its own, but if the table was moved, the index can follow it. "
                    + Remedy.REFRESH);
        }
        Map<String, Long> sizes = new HashMap<>();
        view.zoneMapSegments()
                .forEach(segment -> segment.entries()
                        .forEach(entry -> sizes.put(
                                entry.identity().path(), entry.identity().size())));
        boolean copied = manifest.listing().stream()
                .map(Storage.Entry::identity)
                .anyMatch(file -> sizes.getOrDefault(file.path(), -1L) == file.size());
        return copied
                ? Optional.of(unused + "Copying a file, or changing its mode or owner, makes it count as new. "
                        + Remedy.REFRESH)
                : Optional.empty();
    }
}
