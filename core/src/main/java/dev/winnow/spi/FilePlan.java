package dev.winnow.spi;

import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one version of a file that may match. It travels to the engine's worker with the file.
 *
 * @param groupStarts the first row of each row group or stripe, and then the number of rows
 * @param predicate the position of the file's predicate in {@link ScanPlan#predicates}
 * @param layout leads a {@link RowFinder} to what the index has recorded of the file's pages. An engine only passes it on
 */
public record FilePlan(
        FileIdentity identity,
        long[] groupStarts,
        RowRanges rows,
        int predicate,
        @Nullable Serializable layout) implements Serializable {
    public FilePlan(FileIdentity identity, long[] groupStarts, RowRanges rows, int predicate) {
        this(identity, groupStarts, rows, predicate, null);
    }

    public long rowCount() {
        return groupStarts[groupStarts.length - 1];
    }

    /** Whether one row group has just these rows. */
    public boolean hasGroup(long firstRow, long count) {
        for (int group = 0; group + 1 < groupStarts.length; group++) {
            if (groupStarts[group] == firstRow && groupStarts[group + 1] == firstRow + count) {
                return true;
            }
        }
        return false;
    }

    /** The row groups that hold some of the rows. */
    public int rowGroups() {
        int count = 0;
        for (int group = 0; group + 1 < groupStarts.length; group++) {
            count += rows.slice(groupStarts[group], groupStarts[group + 1]).isEmpty() ? 0 : 1;
        }
        return count;
    }
}
