package dev.winnow.spi.source;

import dev.winnow.TableVersion;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

    /** The commit as the format's users know it. It is only shown. */
    default Optional<TableVersion> version() {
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

    /** What the log says of a declared, primitive column of the table. */
    default ValueRange range(FileIdentity file, Field column) {
        return ValueRange.UNKNOWN;
    }

    /** False only if the file's partition, such as a hash bucket, rules out all the values with these codes. */
    default boolean mayHoldAny(FileIdentity file, Field column, List<byte[]> codes) {
        return true;
    }

    /** Throws a {@link dev.winnow.WinnowException} if a file with this schema would not give the format's own rows. */
    default void checkReadable(FileIdentity file, Field fileSchema) {}

    /**
     * The files that only older snapshots have. Upkeep keeps what the index knows of them.
     *
     * @param indexed the files that the index knows and this snapshot lacks
     */
    default List<Storage.Entry> retainedFiles(List<FileIdentity> indexed) throws IOException {
        return List.of();
    }

    /** This snapshot in the source's own form, if it has one. Upkeep keeps it with the index, for {@link TableFormat.Saved}. */
    default byte @Nullable [] saved() {
        return null;
    }
}
