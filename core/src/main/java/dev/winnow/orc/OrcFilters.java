package dev.winnow.orc;

import dev.winnow.format.NativeFilters;
import dev.winnow.format.ProbeValues;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;
import org.jspecify.annotations.Nullable;

/** Rules out strides by their Bloom filters. */
final class OrcFilters implements NativeFilters {
    /** A stripe's filters are one compressed stream, which is not worth reading for a few of its rows. */
    private static final int BYTES_PER_ROW = 32;

    private final OrcDataFile file;
    private final Tail tail;
    private final OrcSchema schema;

    /** By stripe and column, for as long as memory allows: each slice of a stripe asks again. Empty if damaged. */
    private final Map<Long, SoftReference<List<StrideFilter>>> parsed = new ConcurrentHashMap<>();

    OrcFilters(OrcDataFile file, Tail tail, OrcSchema schema) {
        this.file = file;
        this.tail = tail;
        this.schema = schema;
    }

    @Override
    public @Nullable RowRanges byBloomFilter(
            Source source, int group, Field leaf, ProbeValues probeValues, RowRanges rows) throws IOException {
        Stripe stripe = file.stripe(source, group);
        Stripe.Extent stored = extent(stripe, leaf.ordinal());
        long strideRows = tail.strideLength(group);
        if (stored == null
                || stored.length() > FREE_BYTES + BYTES_PER_ROW * rows.rowCount()
                || !probeValues.isCheaperThan(strideRows)
                || obstacle(stripe, leaf) != null) {
            return null;
        }
        OrcFilterHasher hasher = new OrcFilterHasher(leaf.type(), tail.hasDecimal64());
        long[] hashes = probeValues.hashes(hasher.scheme(), hasher);
        List<StrideFilter> filters = hashes == null ? List.of() : intact(source, stripe, leaf);
        if (hashes == null || filters.isEmpty()) {
            return null;
        }
        RowRanges.Builder kept = new RowRanges.Builder();
        long first = tail.stripeStart(group);
        long last = (rows.end(rows.size() - 1) - 1 - first) / strideRows;
        for (long stride = (rows.start(0) - first) / strideRows; stride <= last; stride++) {
            StrideFilter filter = filters.get((int) stride);
            // The writer inserted every value of the stride. Statistics, not blank bits, speak for one without values.
            if (filter.mightContainAny(hashes) || filter.isEmpty()) {
                kept.add(first + stride * strideRows, first + (stride + 1) * strideRows);
            }
        }
        return rows.intersect(kept.build());
    }

    /** The stream of a column's filters, or null if it has none. */
    static Stripe.@Nullable Extent extent(Stripe stripe, int column) {
        return stripe.stream(column, kind(stripe, column));
    }

    private static Kind kind(Stripe stripe, int column) {
        return stripe.stream(column, Kind.BLOOM_FILTER_UTF8) == null ? Kind.BLOOM_FILTER : Kind.BLOOM_FILTER_UTF8;
    }

    /** Why the column's filters are not used whatever their bits, or null. */
    @Nullable
    String obstacle(Stripe stripe, Field leaf) throws IOException {
        if (file.isEncrypted(leaf)) {
            return "it is encrypted";
        }
        return new FilterTrust(tail, schema).obstacle(stripe, leaf.ordinal(), kind(stripe, leaf.ordinal()));
    }

    /** One filter for each stride, or none if they show damage. */
    List<StrideFilter> intact(Source source, Stripe stripe, Field leaf) throws IOException {
        long key = (long) stripe.number() << 32 | leaf.ordinal();
        SoftReference<List<StrideFilter>> known = parsed.get(key);
        List<StrideFilter> filters = known == null ? null : known.get();
        if (filters == null) {
            filters = read(source, stripe, leaf);
            List<OrcProto.RowIndexEntry> strides = stripe.indexEntries(source, leaf.ordinal());
            boolean intact = filters.size() == strides.size();
            for (int i = 0; intact && i < filters.size(); i++) {
                intact = holdsBounds(filters.get(i), strides.get(i).getStatistics(), leaf.type());
            }
            filters = intact ? filters : List.of();
            parsed.put(key, new SoftReference<>(filters));
        }
        return filters;
    }

    /** The column's filters as they are stored, or none if they cannot be parsed. */
    List<StrideFilter> read(Source source, Stripe stripe, Field leaf) throws IOException {
        Stripe.Extent stored = Objects.requireNonNull(extent(stripe, leaf.ordinal()));
        byte[] bytes = source.read(stored.offset(), stored.length());
        List<StrideFilter> filters = new ArrayList<>();
        try {
            for (OrcProto.BloomFilter filter : OrcProto.BloomFilterIndex.parseFrom(
                            tail.compression().expand(bytes))
                    .getBloomFilterList()) {
                filters.add(StrideFilter.of(filter));
            }
        } catch (IOException | RuntimeException damaged) {
            return List.of();
        }
        return filters;
    }

    /** Filters have no checksum, but each must hold its stride's bounds. That also exposes a wrong hash. */
    private static boolean holdsBounds(StrideFilter filter, OrcProto.ColumnStatistics recorded, Type type) {
        for (byte[] value : storedValues(recorded, type)) {
            long[] hashes = ProbeValues.hashAll(new byte[][] {value}, new OrcFilterHasher(type, false));
            if (hashes != null && !filter.mightContainAny(hashes)) {
                return false;
            }
        }
        return true;
    }

    /** The bounds that are neither rounded nor cut, and so are values of the stride. */
    private static List<byte[]> storedValues(OrcProto.ColumnStatistics recorded, Type type) {
        OrcProto.IntegerStatistics integers = recorded.getIntStatistics();
        if (type.kind() == Type.Kind.INTEGER && integers.hasMinimum() && integers.hasMaximum()) {
            return List.of(Codes.ofLong(integers.getMinimum()), Codes.ofLong(integers.getMaximum()));
        }
        OrcProto.DateStatistics dates = recorded.getDateStatistics();
        if (type.kind() == Type.Kind.DATE && dates.hasMinimum() && dates.hasMaximum()) {
            return List.of(Codes.ofLong(dates.getMinimum()), Codes.ofLong(dates.getMaximum()));
        }
        OrcProto.StringStatistics strings = recorded.getStringStatistics();
        boolean whole = strings.hasMinimum() && strings.getMinimumBytes().size() <= LONGEST_WHOLE_MINIMUM;
        return type.kind() == Type.Kind.STRING && whole
                ? List.of(strings.getMinimumBytes().toByteArray())
                : List.of();
    }
}
