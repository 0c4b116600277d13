package dev.winnow.search;

import java.util.Arrays;

/** Finds a run of bytes. It tests eight positions at once for the run's first and last byte. Thread-safe. */
public final class Substring {
    private final byte[] wanted;
    private final long firsts;
    private final long lasts;

    public Substring(byte[] wanted) {
        this.wanted = wanted;
        firsts = wanted.length == 0 ? 0 : (wanted[0] & 0xFF) * Utf8.LOW_BITS;
        lasts = wanted.length == 0 ? 0 : (wanted[wanted.length - 1] & 0xFF) * Utf8.LOW_BITS;
    }

    public int length() {
        return wanted.length;
    }

    /** Whether the run starts at a position and ends by the end. */
    public boolean isAt(byte[] text, int at, int end) {
        return end - at >= wanted.length && Arrays.equals(text, at, at + wanted.length, wanted, 0, wanted.length);
    }

    /** Where the run first starts in this part of the text, or -1. */
    public int find(byte[] text, int start, int end) {
        if (wanted.length == 0) {
            return start;
        }
        int toLast = wanted.length - 1;
        int limit = end - toLast;
        int at = start;
        // The array may be read beyond the end, since isAt turns those positions away.
        for (int wide = Math.min(limit, text.length - toLast - 7); at < wide; at += Long.BYTES) {
            long misses =
                    ((long) Utf8.LONGS.get(text, at) ^ firsts) | ((long) Utf8.LONGS.get(text, at + toLast) ^ lasts);
            for (long hits = (misses - Utf8.LOW_BITS) & ~misses & Utf8.HIGH_BITS; hits != 0; hits &= hits - 1) {
                int candidate = at + (Long.numberOfTrailingZeros(hits) >>> 3);
                if (isAt(text, candidate, end)) {
                    return candidate;
                }
            }
        }
        for (; at < limit; at++) {
            if (isAt(text, at, end)) {
                return at;
            }
        }
        return -1;
    }

    /** Whether the run occurs with no {@linkplain Letters#isWordPart part of a word} touching either end. */
    public boolean standsAloneIn(byte[] text, int start, int end) {
        for (int at = find(text, start, end); at >= 0 && wanted.length > 0; at = find(text, at + 1, end)) {
            int after = at + wanted.length;
            if ((at == start || !Letters.isWordPart(Utf8.decodeBefore(text, start, at)))
                    && (after == end || !Letters.isWordPart(Utf8.decode(text, after, end)))) {
                return true;
            }
        }
        return false;
    }
}
