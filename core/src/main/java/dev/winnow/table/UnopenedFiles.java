package dev.winnow.table;

import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.Manifest;
import dev.winnow.plan.LogEvidence;
import dev.winnow.predicate.Condition;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The files of a table format's snapshot that the index does not know. The log gives the table's schema, so each is opened
 * only for a query that the log cannot rule it out for. Thread-safe.
 */
final class UnopenedFiles {
    private final Manifest known;
    private final IndexFiles index;
    private final List<FileIdentity> files;
    private final BiFunction<Manifest, UnopenedFiles, TableSnapshot> snapshots;
    private volatile @Nullable TableSnapshot latest;

    UnopenedFiles(Manifest known, IndexFiles index, BiFunction<Manifest, UnopenedFiles, TableSnapshot> snapshots) {
        this.known = known;
        this.index = index;
        this.snapshots = snapshots;
        files = known.listing().stream()
                .map(Storage.Entry::identity)
                .filter(file -> known.file(file) == null)
                .toList();
    }

    /** The files that a query must open. */
    List<FileIdentity> neededFor(Condition condition) {
        LogEvidence log = new LogEvidence(known.snapshot());
        return files.stream().filter(file -> log.mayMatch(condition, file)).toList();
    }

    TableSnapshot withAll() {
        return with(files);
    }

    /** A snapshot that describes the known files and at least these. */
    TableSnapshot with(List<FileIdentity> needed) {
        TableSnapshot earlier = latest;
        if (earlier != null && earlier.describes(needed)) {
            return earlier;
        }
        Set<FileIdentity> wanted = new HashSet<>(needed);
        // The index may have lost a known file's zone map since. Its footer is then read.
        Manifest manifest = known.opening(file -> wanted.contains(file) || known.file(file) != null, index);
        TableSnapshot snapshot = snapshots.apply(manifest, this);
        // A file that failed may be readable next time.
        latest = manifest.unreadable().isEmpty() ? snapshot : earlier;
        return snapshot;
    }
}
