package dev.winnow.trino.scan;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;

import dev.winnow.Predicate;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.data.RowRanges;
import io.trino.spi.HostAddress;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.SerializationUtils;

/**
 * A split, and the rows of its file that may match. The index knows no byte offsets, so the worker, which reads the
 * footer anyway, finds the rows' place. It travels as JSON.
 *
 * @param whole the connector's own
 * @param table the table's location
 * @param plan a serialized {@link FilePlan}
 * @param filter from {@link #pack}: the scan's own, of which a worker knows only what the connector has accepted
 * @param fewMatches whether it is worth trying a {@link MatchFetcher}
 */
public record NarrowedSplit(ConnectorSplit whole, String table, byte[] plan, byte[] filter, boolean fewMatches)
        implements ConnectorSplit {
    /** Passing over fewer rows saves less than the further requests to a remote file cost. */
    private static final long MIN_ROWS_SAVED = 100_000;

    /** Each split carries its own copy. */
    private static final int MAX_FILTER_BYTES = 16 << 10;

    private static final int INSTANCE_SIZE = instanceSize(NarrowedSplit.class);

    /** The split itself, where narrowing it would not pay. */
    static ConnectorSplit of(
            ConnectorSplit split, String table, FilePlan plan, byte[] filter, boolean selective, boolean remote) {
        RowRanges rows = plan.rows();
        boolean fewMatches = selective && (!remote || plan.rowCount() >= MIN_ROWS_SAVED);
        boolean skipsGroups = plan.rowGroups() < plan.groupStarts().length - 1;
        boolean skipsPages =
                plan.rowCount() - rows.rowCount() >= MIN_ROWS_SAVED && Run.isSparse(rows.rowCount(), plan.rowCount());
        if (!fewMatches && !skipsGroups && !skipsPages) {
            return split;
        }
        return new NarrowedSplit(split, table, SerializationUtils.serialize(plan), filter, fewMatches);
    }

    static ConnectorSplit unwrap(ConnectorSplit split) {
        return split instanceof NarrowedSplit narrowed ? narrowed.whole : split;
    }

    /** Empty if the filter is too long to send. Without it a worker only finds more rows. */
    static byte[] pack(Predicate filter) {
        byte[] bytes = filter.equals(Predicate.all()) ? new byte[0] : SerializationUtils.serialize(filter);
        return bytes.length > MAX_FILTER_BYTES ? new byte[0] : bytes;
    }

    Predicate predicate() {
        return filter.length == 0 ? Predicate.all() : SerializationUtils.deserialize(filter);
    }

    /** Workers take splits only from their coordinator. */
    FilePlan filePlan() {
        return SerializationUtils.deserialize(plan);
    }

    @Override
    public boolean isRemotelyAccessible() {
        return whole.isRemotelyAccessible();
    }

    @Override
    public List<HostAddress> getAddresses() {
        return whole.getAddresses();
    }

    @Override
    public Optional<String> getAffinityKey() {
        return whole.getAffinityKey();
    }

    @Override
    public SplitWeight getSplitWeight() {
        return whole.getSplitWeight();
    }

    @Override
    public long getRetainedSizeInBytes() {
        return INSTANCE_SIZE + whole.getRetainedSizeInBytes() + estimatedSizeOf(table) + sizeOf(plan) + sizeOf(filter);
    }

    @Override
    public String toString() {
        return whole + " narrowed to " + filePlan().rows().rowCount() + " rows";
    }
}
