package dev.winnow.spi.source;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** One state of a table. Only {@link #files} must be implemented. Immutable. */
@FunctionalInterface
public interface SourceSnapshot {
    /** The data files, in the order in which their rows are given. An index speaks only of these very identities. */
    List<Storage.Entry> files();

    /**
     * Two snapshots with one id are the same in everything. A snapshot may go without an id only if its files'
     * identities decide all else.
     */
    default Optional<String> id() {
        return Optional.empty();
    }

    /** A struct of {@link Field#declared} columns. Without one, the table has all the columns of its files. */
    default Optional<Field> schema() {
        return Optional.empty();
    }

    /** The values that all rows of a file have without storing them. */
    default Partition partition(FileIdentity file) {
        return Partition.NONE;
    }

    /** Which of these rows of a file are deleted. It is asked only for rows that a query is about to read. */
    default RowRanges deleted(FileIdentity file, RowRanges rows) throws IOException {
        return RowRanges.NONE;
    }

    /** The files that only older snapshots have. Upkeep keeps what the index knows of them. */
    default List<Storage.Entry> retainedFiles() throws IOException {
        return List.of();
    }
}
