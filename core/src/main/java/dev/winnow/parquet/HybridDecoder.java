package dev.winnow.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Decodes Parquet's mix of repeated and bit-packed runs. parquet-java's decoder yields one value a call and cannot
 * skip; this one passes over a whole run in one step, which is most of what a lookup does with a page.
 */
final class HybridDecoder {
    private final ByteBuffer bytes;
    private final int width;
    private int runOffset;
    private int runLength;
    private int leftInRun;
    private boolean packed;
    private int repeated;
    private long nextBit;

    /** Reads from the little-endian buffer's position to its limit. */
    HybridDecoder(ByteBuffer bytes, int width) throws IOException {
        if (width < 0 || width > Integer.SIZE) {
            throw new IOException("a page has a bit width of " + width);
        }
        this.bytes = bytes;
        this.width = width;
    }

    static HybridDecoder ofLevels(ByteBuffer bytes, int max) throws IOException {
        return new HybridDecoder(bytes, Integer.SIZE - Integer.numberOfLeadingZeros(max));
    }

    /** Where the run of the next value starts in the buffer. */
    int runOffset() {
        return leftInRun == 0 ? bytes.position() : runOffset;
    }

    /** The values of that run which come before the next. */
    int passedInRun() {
        return leftInRun == 0 ? 0 : runLength - leftInRun;
    }

    /** Whether the next values are one run of this value. */
    boolean startsWithRun(int value, int count) {
        nextRunIfNeeded();
        return !packed && repeated == value && leftInRun >= count;
    }

    void skip(int count) {
        for (int left = count; left > 0; ) {
            nextRunIfNeeded();
            int run = Math.min(left, leftInRun);
            nextBit += (long) run * width;
            leftInRun -= run;
            left -= run;
        }
    }

    void read(int[] into, int count) {
        for (int done = 0; done < count; ) {
            nextRunIfNeeded();
            int run = Math.min(count - done, leftInRun);
            if (packed) {
                unpack(into, done, done + run);
            } else {
                Arrays.fill(into, done, done + run, repeated);
            }
            leftInRun -= run;
            done += run;
        }
    }

    private void unpack(int[] into, int from, int to) {
        long mask = (1L << width) - 1;
        int lastWholeWord = bytes.limit() - Long.BYTES;
        long bit = nextBit;
        for (int i = from; i < to; i++, bit += width) {
            int at = (int) (bit >>> 3);
            long word = at <= lastWholeWord ? bytes.getLong(at) : lastBytes(at, ((int) (bit & 7) + width + 7) / 8);
            into[i] = (int) (word >>> (bit & 7) & mask);
        }
        nextBit = bit;
    }

    private long lastBytes(int at, int count) {
        long word = 0;
        for (int i = 0; i < count; i++) {
            word |= (bytes.get(at + i) & 0xFFL) << (8 * i);
        }
        return word;
    }

    private void nextRunIfNeeded() {
        while (leftInRun == 0) {
            if (width == 0 && !bytes.hasRemaining()) {
                // With one possible value, some writers store no runs at all.
                packed = false;
                leftInRun = Integer.MAX_VALUE;
                return;
            }
            runOffset = bytes.position();
            long header = 0;
            for (int shift = 0, part = 0x80; (part & 0x80) != 0; shift += 7) {
                part = bytes.get();
                header |= (part & 0x7FL) << shift;
            }
            packed = (header & 1) == 1;
            leftInRun = (int) Math.min(Integer.MAX_VALUE, (header >>> 1 & 0xFFFFFFFFL) * (packed ? 8 : 1));
            runLength = leftInRun;
            int length = packed ? (int) Math.min(bytes.remaining(), leftInRun / 8L * width) : (width + 7) / 8;
            repeated = packed ? 0 : (int) lastBytes(bytes.position(), length);
            nextBit = 8L * bytes.position();
            bytes.position(bytes.position() + length);
        }
    }
}
