package dev.winnow.trino.scan;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;

import dev.winnow.spi.FilePlan;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import io.trino.plugin.hive.HiveSplit;
import io.trino.spi.HostAddress;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A split, and the rows of its file that may match. The index knows no byte offsets, so the worker, which reads the
 * footer anyway, finds the rows' place. It travels as JSON.
 *
 * @param hive a {@link HiveSplit}; Trino serializes splits by their interface
 * @param table the table's location
 * @param file the version of the file that was planned
 * @param limits the first row and the end of each range in turn
 * @param fewMatches whether it is worth trying for {@link FetchedPages}
 */
public record NarrowedSplit(
        ConnectorSplit hive, String table, FileIdentity file, long rowCount, long[] limits, boolean fewMatches)
        implements ConnectorSplit {
    /** Passing over fewer rows saves less than the further requests to a remote file cost. */
    private static final long MIN_ROWS_SAVED = 100_000;

    private static final int INSTANCE_SIZE = instanceSize(NarrowedSplit.class) + instanceSize(FileIdentity.class);

    /** The split itself, where narrowing it would not pay. */
    static ConnectorSplit of(HiveSplit split, String table, FilePlan plan, boolean selective, boolean remote) {
        RowRanges rows = plan.rows();
        boolean fewMatches = selective && (!remote || plan.rowCount() >= MIN_ROWS_SAVED);
        boolean skipsGroups = plan.rowGroups() < plan.groupStarts().length - 1;
        boolean skipsPages =
                plan.rowCount() - rows.rowCount() >= MIN_ROWS_SAVED && Run.isSparse(rows.rowCount(), plan.rowCount());
        if (!fewMatches && !skipsGroups && !skipsPages) {
            return split;
        }
        long[] limits = new long[2 * rows.size()];
        Arrays.setAll(limits, i -> i % 2 == 0 ? rows.start(i / 2) : rows.end(i / 2));
        return new NarrowedSplit(split, table, plan.identity(), plan.rowCount(), limits, fewMatches);
    }

    static HiveSplit unwrap(ConnectorSplit split) {
        return (HiveSplit) (split instanceof NarrowedSplit narrowed ? narrowed.hive : split);
    }

    RowRanges rows() {
        RowRanges.Builder rows = new RowRanges.Builder();
        for (int i = 0; i < limits.length; i += 2) {
            rows.add(limits[i], limits[i + 1]);
        }
        return rows.build();
    }

    @Override
    public boolean isRemotelyAccessible() {
        return hive.isRemotelyAccessible();
    }

    @Override
    public List<HostAddress> getAddresses() {
        return hive.getAddresses();
    }

    @Override
    public Optional<String> getAffinityKey() {
        return hive.getAffinityKey();
    }

    @Override
    public SplitWeight getSplitWeight() {
        return hive.getSplitWeight();
    }

    @Override
    public long getRetainedSizeInBytes() {
        return INSTANCE_SIZE + hive.getRetainedSizeInBytes() + estimatedSizeOf(file.path()) + sizeOf(limits);
    }

    @Override
    public String toString() {
        return hive + " narrowed to " + rows().rowCount() + " rows";
    }
}
