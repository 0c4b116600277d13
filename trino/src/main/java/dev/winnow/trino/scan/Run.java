package dev.winnow.trino.scan;

import dev.winnow.spi.FilePlan;
import dev.winnow.spi.data.RowRanges;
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
    static Optional<List<Run>> in(FilePart split, FilePlan plan, List<RowGroups.Group> groups) {

        RowRanges planned = plan.rows();
        List<Run> runs = new ArrayList<>();
        long row = 0;
        long lastOffset = -1;
        for (RowGroups.Group group : groups) {
            if (group.offset() <= lastOffset) {
                return Optional.empty();
            }
            lastOffset = group.offset();
            long endRow = row + group.rows();

            if (split.contains(lastOffset) && !planned.slice(row, endRow).isEmpty()) {
                Run before = !runs.isEmpty() && runs.getLast().endRow == row ? runs.removeLast() : null;
                long firstRow = before == null ? row : before.firstRow;
                long start = before == null ? lastOffset : before.start;
                runs.add(new Run(start, lastOffset + 1, firstRow, endRow, planned.slice(firstRow, endRow)));
            }
            row = endRow;
        }
        return row == plan.rowCount() ? Optional.of(runs) : Optional.empty();
    }
}
