package dev.winnow.parquet;

import java.nio.ByteBuffer;
import java.util.Objects;

/** The numbers that seek points are made of: seven bits to a byte, lowest first, as in Snappy's preamble. */
final class Varints {
    static final int MAX_BYTES = 5;

    private Varints() {}

    /** Never negative. */
    static int read(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; shift < 7 * MAX_BYTES; shift += 7) {
            byte part = in.get();
            value |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return Math.toIntExact(value);
            }
        }
        throw new IllegalArgumentException("a number is too long");
    }

    /** The number of items that follow, each of at least one byte. */
    static int count(ByteBuffer in) {
        return Objects.checkIndex(read(in), in.remaining() + 1);
    }

    static int length(int value) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(value | 1) + 6) / 7;
    }

    static void write(int value, ByteBuffer out) {
        int rest = value;
        for (; (rest & ~0x7F) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }
}
