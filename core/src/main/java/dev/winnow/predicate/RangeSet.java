package dev.winnow.predicate;

import dev.winnow.search.Need;
import dev.winnow.search.Search;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codes from {@code low} up to, but not including, {@code high}. Never empty. */
final class RangeSet extends ValueSet {
    private static final int LONGEST_SEARCHED_PREFIX = 256;

    /** A range of so few whole numbers is looked up like a list. */
    private static final int MAX_MEMBERS = 256;

    private final byte[] low;
    private final byte @Nullable [] high;

    /** For long codes, the first and last in the set. */
    private final long first;

    private final long last;

    private RangeSet(Type type, byte[] low, byte @Nullable [] high, long first, long last) {
        super(type);
        this.low = low;
        this.high = high;
        this.first = first;
        this.last = last;
    }

    /** A limit is a code, the result of {@link Codes#after}, {@link Literals#BELOW_ALL}, or null for above all. */
    static ValueSet of(Type type, byte @Nullable [] low, byte @Nullable [] high) {
        if (low != null && (high == null || Arrays.compareUnsigned(low, high) < 0)) {
            if (!type.hasLongCodes()) {
                return new RangeSet(type, low, high, 0, 0);
            }
            long from = low.length == 0 ? Long.MIN_VALUE : Codes.toLong(low);
            long to = high == null ? Long.MAX_VALUE : Codes.toLong(high);
            long first = low.length > Long.BYTES ? from + 1 : from;
            long last = high != null && high.length == Long.BYTES ? to - 1 : to;
            // A limit that wrapped around has left nothing.
            if (from <= first && first <= last && last <= to) {
                return new RangeSet(type, low, high, first, last);
            }
        }
        return new PointSet(type, List.of(), false);
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        if (vector instanceof Vector.Longs values) {
            long[] codes = codes(values);
            for (int i = 0; i < vector.size(); i++) {
                flags[i] = Long.compareUnsigned(codes[i] - first, last - first) <= 0;
            }
            return;
        }
        Vector.Bytes bytes = (Vector.Bytes) vector;
        for (int i = 0; i < vector.size(); i++) {
            flags[i] = !bytes.isNull(i) && compare(bytes, i, low) >= 0 && (high == null || compare(bytes, i, high) < 0);
        }
    }

    private static int compare(Vector.Bytes bytes, int slot, byte[] code) {
        return Arrays.compareUnsigned(
                bytes.buffers()[slot], bytes.starts()[slot], bytes.end(slot), code, 0, code.length);
    }

    @Override
    boolean overlaps(byte[] min, byte @Nullable [] max) {
        return (high == null || Arrays.compareUnsigned(min, high) < 0)
                && (max == null || Arrays.compareUnsigned(low, max) <= 0);
    }

    @Override
    public byte @Nullable [][] members() {
        if (!type().hasLongCodes() || Long.compareUnsigned(last - first, MAX_MEMBERS) >= 0) {
            return null;
        }
        byte[][] members = new byte[(int) (last - first) + 1][];
        Arrays.setAll(members, i -> Codes.ofLong(first + i));
        return members;
    }

    /** A key holds only a timestamp's millisecond, so the first value of each stands for the others. */
    @Override
    public byte @Nullable [][] keyedCodes() {
        int width = type().width();
        if (!type().isTimestamp() || low.length == 0 || high == null) {
            return members();
        }
        BigInteger step = BigInteger.TEN.pow(type().scale() - 3);
        BigInteger end = Codes.toNumber(high, 0, width);
        List<byte[]> codes = new ArrayList<>();
        for (BigInteger at = Codes.toNumber(low, 0, width);
                at.compareTo(end) <= 0;
                at = at.subtract(at.mod(step)).add(step)) {
            byte[] code = Codes.ofNumber(at, width);
            if (Arrays.compareUnsigned(code, high) < 0) {
                codes.add(code);
            }
            if (codes.size() > MAX_MEMBERS) {
                return null;
            }
        }
        return codes.toArray(byte[][]::new);
    }

    @Override
    public byte @Nullable [] commonPrefix(int length) {
        if (low.length < length) {
            return null;
        }
        byte[] prefix = Arrays.copyOf(low, length);
        byte[] end = Codes.afterPrefix(prefix);
        // Every code from the prefix up to its successor starts with the prefix.
        return end == null || (high != null && Arrays.compareUnsigned(high, end) <= 0) ? prefix : null;
    }

    /** Engines turn a pattern such as 'abc%' into a range. */
    @Override
    public @Nullable Search search() {
        int shared = commonPrefixLength(LONGEST_SEARCHED_PREFIX);
        return shared == 0 ? null : Search.holding(Need.piece(Arrays.copyOf(low, shared), true, false));
    }
}
