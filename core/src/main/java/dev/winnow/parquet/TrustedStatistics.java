package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Keeps of one column chunk's statistics only what is certain.
 *
 * @param order the order that the footer declares for the column's bounds
 */
record TrustedStatistics(
        Converter converter, Writer writer, @Nullable ColumnOrder order, ColumnMetaData chunk) {
    private static final long UNKNOWN = -1;
    private static final int FIRST_BYTE_OF_U_E000 = 0xEE;

    Bounds ofChunk() {
        Statistics stats = chunk.statistics;
        if (stats == null) {
            return Bounds.UNKNOWN;
        }
        long nulls = stats.isSetNull_count() ? nullCount(stats.null_count) : UNKNOWN;
        long nans = stats.isSetNan_count() ? stats.nan_count : UNKNOWN;
        boolean hasBounds = stats.isSetMin_value() || stats.isSetMin();
        if (nulls == chunk.num_values && !hasBounds) {
            return Bounds.ONLY_NULLS;
        }
        if (writer.mergesBoundsWrongly(leaf())) {
            return unbounded(nulls, nans);
        }
        if (stats.isSetMin_value() && stats.isSetMax_value() && declaresOrder()) {
            boolean cut = (stats.isSetIs_min_value_exact() && !stats.is_min_value_exact)
                    || (stats.isSetIs_max_value_exact() && !stats.is_max_value_exact);
            // A cut string still bounds its values, but a cut number is another number.
            boolean usable = !cut || !leaf().isBinary() || leaf().type().width() == 0;
            return bounds(stats.getMin_value(), stats.getMax_value(), usable && sortsRight(), usable, nulls, nans);
        }
        if (stats.isSetMin() && stats.isSetMax()) {
            // The legacy bounds were always compared as signed.
            boolean intact = !leaf().isBinary() || !writer.corruptsLegacyBinaryBounds();
            return bounds(stats.getMin(), stats.getMax(), isSigned(), intact, nulls, nans);
        }
        return unbounded(nulls, nans);
    }

    boolean trustsPageIndex() {
        return declaresOrder() && LogicalTypes.hasKnownOrder(leaf().element());
    }

    /** Whether each of the index's lists has an entry for each page. */
    static boolean fits(ColumnIndex index, int pages) {
        return index.null_pages.size() == pages
                && index.min_values.size() == pages
                && index.max_values.size() == pages
                && (!index.isSetNull_counts() || index.null_counts.size() == pages)
                && (!index.isSetNan_counts() || index.nan_counts.size() == pages);
    }

    Bounds ofPage(ColumnIndex index, int page, long rows) {
        long nulls = index.isSetNull_counts() ? nullCount(index.null_counts.get(page)) : UNKNOWN;
        long nans = index.isSetNan_counts() ? index.nan_counts.get(page) : UNKNOWN;
        if (index.null_pages.get(page)) {
            // Some writers also flag pages that merely have no bounds, so the count must agree.
            return nulls == rows && leaf().maxRepetition() == 0 ? Bounds.ONLY_NULLS : Bounds.UNKNOWN;
        }
        // The page index does not say whether it cut a bound, which for a decimal of any length cannot be seen.
        boolean usable = !leaf().isByteArray() || leaf().type().width() == 0;
        byte[] max = bytes(index.max_values.get(page));
        if (max.length == 0) {
            // The index cannot leave out a bound, so ClickHouse and parquet-go give an empty one where they have none.
            return unbounded(nulls, nans);
        }
        return bounds(bytes(index.min_values.get(page)), max, usable && sortsRight(), usable, nulls, nans);
    }

    private long nullCount(long stated) {
        boolean dictionary = ParquetFilters.hasDictionary(chunk);
        boolean wrong = writer.miscountsNulls(leaf(), dictionary, declaresOrder())
                || (stated != 0 && writer.overcountsNulls(dictionary));
        return wrong ? UNKNOWN : stated;
    }

    /** Equal bounds that are intact hold in any order. */
    private Bounds bounds(byte[] min, byte[] max, boolean sorted, boolean intact, long nulls, long nans) {
        if (!LogicalTypes.hasKnownOrder(leaf().element()) || !intact || !(sorted || Arrays.equals(min, max))) {
            return unbounded(nulls, nans);
        }
        if (writer.spoilsBounds(leaf(), ParquetFilters.hasDictionary(chunk))
                || isMisordered(min)
                || isMisordered(max)) {
            return unbounded(nulls, nans);
        }
        byte[] low = code(min);
        byte[] high = code(max);
        if (low == null || high == null) {
            return unbounded(nulls, nans);
        }
        return Bounds.of(leaf().type(), low, high, mayHaveNulls(nulls), mayHaveNaN(nans));
    }

    /** UTF-16 and UTF-8 order two strings differently only where both have a character from U+E000 on. */
    private boolean isMisordered(byte[] bound) {
        if (leaf().type().isTextOrBinary() && writer.ordersTextAsUtf16()) {
            for (byte part : bound) {
                if ((part & 0xFF) >= FIRST_BYTE_OF_U_E000) {
                    return true;
                }
            }
        }
        return false;
    }

    private Bounds unbounded(long nulls, long nans) {
        return new Bounds(null, null, mayHaveNulls(nulls), true, mayHaveNaN(nans));
    }

    /** Writers disagree on whether a null parent counts as a null of its fields. */
    private boolean mayHaveNulls(long nulls) {
        return nulls != 0 || !leaf().topLevel();
    }

    private boolean mayHaveNaN(long nans) {
        return nans != 0 && leaf().type().kind() == Type.Kind.FLOAT;
    }

    private boolean declaresOrder() {
        return order != null
                && (order.isSetTYPE_ORDER()
                        || (order.isSetIEEE_754_TOTAL_ORDER() && leaf().type().kind() == Type.Kind.FLOAT));
    }

    private boolean sortsRight() {
        boolean binaryDecimal = leaf().isBinary() && leaf().type().kind() == Type.Kind.DECIMAL;
        return isSigned()
                || !(writer.comparesEverythingAsSigned() || (binaryDecimal && writer.misordersBinaryDecimals()));
    }

    private boolean isSigned() {
        return !leaf().isBinary() && leaf().type().kind() != Type.Kind.UNSIGNED;
    }

    /** Null for a bound of the wrong length, and for NaN, which spoils the comparisons that made both bounds. */
    private byte @Nullable [] code(byte[] bound) {
        Type type = leaf().type();
        if (type.width() == 0) {
            return bound;
        }
        if (bound.length == 0 || (leaf().width() > 0 && bound.length != leaf().width())) {
            return null;
        }
        Stored stored = new Stored(leaf(), 1);
        if (stored.binary) {
            stored.add(bound, 0, bound.length);
        } else {
            new ValueDecoder.Plain(leaf(), ByteBuffer.wrap(bound).order(LITTLE_ENDIAN)).read(stored, 1);
        }
        Vector vector;
        try {
            vector = converter.convert(stored);
        } catch (ArithmeticException outOfRange) {
            return null;
        }
        if (vector instanceof Vector.Longs longs) {
            long code = Vector.Longs.code(type, longs.values()[0]);
            return type.kind() == Type.Kind.FLOAT && code == Codes.NAN ? null : Codes.ofLong(code);
        }
        return ((Vector.Bytes) vector).copy(0);
    }

    private Leaf leaf() {
        return converter.leaf();
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
