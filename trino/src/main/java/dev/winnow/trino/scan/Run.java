package dev.winnow.trino.scan;

import dev.winnow.spi.data.RowRanges;
import io.trino.plugin.hive.HiveSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Adjacent row groups that all hold planned rows.
 *
 * @param start the offset of the first
 * @param end the byte after the offset of the last
 * @param rows the planned ones, counted from the start of the file
 */
record Run(long start, long end, long firstRow, long endRow, RowRanges rows) {
    /** Counting rows means doing without Trino's own skipping, which is worth it for at most one row in so many. */
    private static final int SPARSE = 4;

    static boolean isSparse(long planned, long all) {
        return planned <= all / SPARSE;
    }

    /** The runs in a split; empty if Trino would not number the file's rows as the plan does. */
    static Optional<List<Run>> in(NarrowedSplit narrowed, List<RowGroups.Group> groups) {
        HiveSplit split = NarrowedSplit.unwrap(narrowed);
        RowRanges planned = narrowed.rows();
        List<Run> runs = new ArrayList<>();
        long row = 0;
        long lastOffset = -1;
        for (RowGroups.Group group : groups) {
            if (group.offset() <= lastOffset) {
                return Optional.empty();
            }
            lastOffset = group.offset();
            long endRow = row + group.rows();
            boolean inSplit = lastOffset >= split.getStart() && lastOffset < split.getStart() + split.getLength();
            if (inSplit && !planned.slice(row, endRow).isEmpty()) {
                Run before = !runs.isEmpty() && runs.getLast().endRow == row ? runs.removeLast() : null;
                long firstRow = before == null ? row : before.firstRow;
                long start = before == null ? lastOffset : before.start;
                runs.add(new Run(start, lastOffset + 1, firstRow, endRow, planned.slice(firstRow, endRow)));
            }
            row = endRow;
        }
        return row == narrowed.rowCount() ? Optional.of(runs) : Optional.empty();
    }

    /** The part of a split that reads just these row groups. */
    HiveSplit of(HiveSplit split) {
        return new HiveSplit(
                split.getPartitionName(),
                split.getPath(),
                start,
                end - start,
                split.getEstimatedFileSize(),
                split.getFileModifiedTime(),
                split.getSchema(),
                split.getPartitionKeys(),
                split.getReadBucketNumber(),
                split.getTableBucketNumber(),
                split.isForceLocalScheduling(),
                split.getHiveColumnCoercions(),
                split.getBucketConversion(),
                split.getBucketValidation(),
                split.getAcidInfo(),
                split.getSplitWeight());
    }
}
