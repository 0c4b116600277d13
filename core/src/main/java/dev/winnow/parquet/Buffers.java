package dev.winnow.parquet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Lends page buffers. Allocating and zeroing one for each page costs a lookup a third of its time, and a returned
 * buffer is still in the processor's cache. Its contents are arbitrary.
 */
final class Buffers {
    private static final int SMALLEST_BITS = 12;
    private static final int LARGEST_BITS = 24;

    /** Larger buffers are not kept. */
    static final int LARGEST = 1 << LARGEST_BITS;

    private static final long MAX_IDLE_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 32, 128 << 20);

    /** A stack for each power of two. */
    private static final List<Deque<byte[]>> IDLE = new ArrayList<>();

    private static long idleBytes;

    static {
        for (int bits = 0; bits <= LARGEST_BITS; bits++) {
            IDLE.add(new ArrayDeque<>());
        }
    }

    private Buffers() {}

    /** A buffer of at least this size. */
    static byte[] borrow(int size) {
        if (size < 0 || size > LARGEST) {
            return new byte[size];
        }
        int bits = Math.max(SMALLEST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, size) - 1));
        synchronized (IDLE) {
            byte[] idle = IDLE.get(bits).poll();
            if (idle != null) {
                idleBytes -= idle.length;
                return idle;
            }
        }
        return new byte[1 << bits];
    }

    /** Takes a borrowed buffer back. Nothing may refer to it any more. */
    static void giveBack(byte[] buffer) {
        synchronized (IDLE) {
            if (buffer.length <= LARGEST && idleBytes + buffer.length <= MAX_IDLE_BYTES) {
                IDLE.get(Integer.numberOfTrailingZeros(buffer.length)).push(buffer);
                idleBytes += buffer.length;
            }
        }
    }
}
