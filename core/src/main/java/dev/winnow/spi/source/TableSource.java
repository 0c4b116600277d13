package dev.winnow.spi.source;

import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Says which files a table has. Winnow's planner, scan and upkeep take their files from nowhere else. Thread-safe. */
public interface TableSource {
    /** Holds the files, by the paths that the snapshots give. */
    Storage storage();

    /** Names the table in messages and in the query log. */
    default String location() {
        return storage().locate("");
    }

    /** The table as it is now. Winnow asks before each query, so this should be cheap while nothing changes. */
    SourceSnapshot snapshot() throws IOException;

    /** The same, for a source that lists and can pass these on as its {@link Storage.Filter#landmarks}. */
    default SourceSnapshot snapshot(Supplier<List<String>> landmarks) throws IOException {
        return snapshot();
    }

    /** The same for upkeep, which must also see what changes without a commit, such as a file's permissions. */
    default SourceSnapshot freshSnapshot() throws IOException {
        return snapshot();
    }

    /** What a catalog has said about reaching the table's store, as Hadoop's settings. The index is opened with them. */
    default Map<String, String> settings() {
        return Map.of();
    }

    /** Whether a path always has the same contents. Winnow then never asks the storage for a file's version. */
    default boolean hasImmutableFiles() {
        return false;
    }

    /** Whether some of the files may be no data at all, such as a README. Those are then passed over. */
    default boolean mayHaveStrayFiles() {
        return false;
    }
}
