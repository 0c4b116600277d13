package dev.winnow.predicate;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.winnow.search.Search;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Listed values, or all but those. */
final class PointSet extends ValueSet {
    private static final Hasher64 HASH = Hashing.xxh3_64();
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int SIEVE_BITS_PER_POINT = 32;

    private final byte[][] points;
    private final long[] longs;
    private final boolean negated;

    /** Two bits of one word for each point's hash. It turns nearly every other value away before the binary search. */
    private final long[] sieve;

    private final int sieveShift;

    PointSet(Type type, List<byte[]> codes, boolean negated) {
        super(type);
        this.negated = negated;
        int sieveBits =
                Long.SIZE - Long.numberOfLeadingZeros(Math.max(1_000, (long) SIEVE_BITS_PER_POINT * codes.size()));
        sieveShift = Long.SIZE - sieveBits;
        sieve = new long[1 << (sieveBits - 6)];
        points = codes.toArray(new byte[0][]);
        longs = new long[type.hasLongCodes() ? points.length : 0];
        if (type.hasLongCodes()) {
            Arrays.setAll(longs, i -> Codes.toLong(points[i]));
            Arrays.sort(longs);
            Arrays.setAll(points, i -> Codes.ofLong(longs[i]));
        } else {
            Arrays.sort(points, Arrays::compareUnsigned);
        }
        for (int i = 0; i < points.length; i++) {
            long hash = type.hasLongCodes() ? longs[i] * GOLDEN_RATIO : HASH.hashBytesToLong(points[i]);
            sieve[(int) (hash >>> sieveShift >>> 6)] |= bits(hash);
        }
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        if (points.length == 0) {
            Arrays.fill(flags, 0, vector.size(), negated);
        } else if (vector instanceof Vector.Longs values) {
            markLongs(codes(values), vector.size(), flags);
        } else {
            markBytes((Vector.Bytes) vector, flags);
        }
    }

    private void markLongs(long[] codes, int size, boolean[] flags) {
        if (longs.length == 1) {
            long only = longs[0];
            for (int i = 0; i < size; i++) {
                flags[i] = (codes[i] == only) != negated;
            }
            return;
        }
        for (int i = 0; i < size; i++) {
            flags[i] = (passes(codes[i] * GOLDEN_RATIO) && Arrays.binarySearch(longs, codes[i]) >= 0) != negated;
        }
    }

    private void markBytes(Vector.Bytes vector, boolean[] flags) {
        for (int i = 0; i < vector.size(); i++) {
            if (vector.isNull(i)) {
                continue;
            }
            byte[] buffer = vector.buffers()[i];
            int start = vector.starts()[i];
            int length = vector.lengths()[i];
            boolean found = points.length == 1
                    ? isEqual(points[0], buffer, start, length)
                    : passes(HASH.hashBytesToLong(buffer, start, length)) && search(vector.copy(i)) >= 0;
            flags[i] = found != negated;
        }
    }

    private boolean passes(long hash) {
        return (~sieve[(int) (hash >>> sieveShift >>> 6)] & bits(hash)) == 0;
    }

    private long bits(long hash) {
        return 1L << (hash >>> sieveShift) | 1L << (hash >>> (sieveShift - 6));
    }

    /** The last bytes go first, since keys often share a prefix. */
    private static boolean isEqual(byte[] point, byte[] buffer, int start, int length) {
        return length == point.length
                && (length == 0 || buffer[start + length - 1] == point[length - 1])
                && Arrays.equals(buffer, start, start + length, point, 0, length);
    }

    private int search(byte[] code) {
        return Arrays.binarySearch(points, code, Arrays::compareUnsigned);
    }

    @Override
    boolean overlaps(byte[] min, byte @Nullable [] max) {
        int found = search(min);
        if (negated) {
            // Only equal bounds say which values occur: that one alone.
            return found < 0 || !Arrays.equals(min, max);
        }
        int next = found < 0 ? -found - 1 : found;
        return next < points.length && (max == null || Arrays.compareUnsigned(points[next], max) <= 0);
    }

    @Override
    public byte @Nullable [][] members() {
        return negated ? null : points;
    }

    @Override
    public @Nullable Search search() {
        return negated || !type().isTextOrBinary() ? null : Search.oneOf(points, false);
    }
}
