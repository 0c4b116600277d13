package dev.winnow.index;

import dev.winnow.key.Keys;
import java.util.Arrays;

/**
 * A buffer of "this fingerprint is in that zone", each packed into one long: the fingerprint in the top bits of a
 * key's 63, and the zone in the rest.
 */
public final class Postings {
    private static final int MAX_ZONE_BITS = 24;
    private static final int DIGIT_BITS = 11;

    /** Below this, counting passes cost more than comparing. */
    private static final int SMALL = 64;

    private final int zoneBits;
    private long[] values;
    private long[] scratch = {};
    private int size;

    public Postings(int fingerprintBits, int capacity) {
        zoneBits = Keys.BITS - fingerprintBits;
        values = new long[Math.max(capacity, 16)];
    }

    /** The most zones that a segment of this width can have. */
    public static int maxZones(int fingerprintBits) {
        return 1 << Math.min(MAX_ZONE_BITS, Keys.BITS - fingerprintBits);
    }

    public long pack(long key, int zone) {
        return key >>> zoneBits << zoneBits | zone;
    }

    public void add(long posting) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size + Math.max(size / 4, 1 << 16));
        }
        values[size++] = posting;
    }

    /** Adds the first {@code count} keys, which are those of one zone. */
    public void addKeys(long[] keys, int count, int zone) {
        for (int i = 0; i < count; i++) {
            add(pack(keys[i], zone));
        }
    }

    public int size() {
        return size;
    }

    /** Forgets all but the first postings. */
    public void truncate(int kept) {
        size = kept;
    }

    public long fingerprint(int posting) {
        return values[posting] >>> zoneBits;
    }

    public int zone(int posting) {
        return (int) (values[posting] & (1L << zoneBits) - 1);
    }

    /** Sorts by fingerprint and then zone, and drops repeats. */
    public void sort() {
        if (scratch.length < size) {
            scratch = new long[values.length];
        }
        sort(values, scratch, 0, size, true);
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (kept == 0 || values[i] != values[kept - 1]) {
                values[kept++] = values[i];
            }
        }
        size = kept;
    }

    /**
     * A radix sort from the highest bit that differs. Hashes are uniform, so two passes leave runs of a few values,
     * and the second pass already works within the cache.
     *
     * @param inPlace whether the result belongs in {@code from}, rather than in {@code to}
     */
    private static void sort(long[] from, long[] to, int start, int end, boolean inPlace) {
        long differing = 0;
        for (int i = start; i < end && end - start > SMALL; i++) {
            differing |= from[i] ^ from[start];
        }
        if (differing == 0) {
            insertionSort(from, inPlace ? from : to, start, end);
            return;
        }
        int bits = Math.min(end - start > 1 << 16 ? DIGIT_BITS : 14, 31 - Integer.numberOfLeadingZeros(end - start));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(differing) - bits);
        int mask = (1 << bits) - 1;
        int[] next = new int[mask + 1];
        for (int i = start; i < end; i++) {
            next[(int) (from[i] >>> shift) & mask]++;
        }
        int largest = 0;
        for (int digit = 0, at = start; digit <= mask; digit++) {
            int count = next[digit];
            largest = Math.max(largest, count);
            next[digit] = at;
            at += count;
        }
        for (int i = start; i < end; i++) {
            to[next[(int) (from[i] >>> shift) & mask]++] = from[i];
        }
        if (largest <= SMALL) {
            // No value is far from its place, so one pass finishes all the buckets.
            insertionSort(to, inPlace ? from : to, start, end);
            return;
        }
        for (int digit = 0; digit <= mask; digit++) {
            sort(to, from, digit == 0 ? start : next[digit - 1], next[digit], !inPlace);
        }
    }

    private static void insertionSort(long[] from, long[] to, int start, int end) {
        for (int i = start; i < end; i++) {
            long value = from[i];
            int at = i;
            for (; at > start && to[at - 1] > value; at--) {
                to[at] = to[at - 1];
            }
            to[at] = value;
        }
    }
}
