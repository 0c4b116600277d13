package dev.winnow.manifest;

import dev.winnow.WinnowException;
import dev.winnow.data.Bounds;
import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A data file in a manifest.
 *
 * @param number its position in the manifest
 * @param groupStarts the first row of each row group or stripe, and then the number of rows
 * @param failure why its footer cannot be read, which matters only to a query that needs the file
 */
public record TableFile(
        int number,
        FileIdentity identity,
        Partition partition,
        Field schema,
        long[] groupStarts,
        @Nullable WinnowException failure) {

    /** A multiple of the usual page and stride, and small enough to spread one huge row group over the cores. */
    private static final long SLICE_ROWS = 500_000;

    /** Rows of one row group: the unit of work for scans and builds. */
    public record Slice(TableFile file, int group, RowRanges rows) {
        public static long rowCount(List<Slice> slices) {
            return slices.stream().mapToLong(slice -> slice.rows.rowCount()).sum();
        }
    }

    public long rowCount() {
        return groupStarts[groupStarts.length - 1];
    }

    public int groupCount() {
        return groupStarts.length - 1;
    }

    /** What the file's footer claims of a primitive field in each row group. */
    public List<Bounds> claimedBounds(DataFile footer, Field leaf) {
        return IntStream.range(0, groupCount())
                .mapToObj(group -> footer.bounds(group, leaf))
                .toList();
    }

    public RowRanges allRows() {
        return RowRanges.of(0, rowCount());
    }

    /** The row group that holds a row. */
    public int groupOf(long row) {
        int found = Arrays.binarySearch(groupStarts, row);
        int group = found < 0 ? -found - 2 : found;
        while (groupStarts[group + 1] <= row) {
            group++; // Empty groups start at the same row.
        }
        return group;
    }

    public List<Slice> slices(RowRanges rows) {
        List<Slice> slices = new ArrayList<>();
        long done = 0;
        for (int range = 0; range < rows.size(); range++) {
            for (long row = Math.max(done, rows.start(range)); row < rows.end(range); row = done) {
                int group = groupOf(row);
                long start = row - (row - groupStarts[group]) % SLICE_ROWS;
                done = Math.min(start + SLICE_ROWS, groupStarts[group + 1]);
                slices.add(new Slice(this, group, rows.slice(start, done)));
            }
        }
        return slices;
    }

    @Override
    public String toString() {
        return identity.path();
    }
}
