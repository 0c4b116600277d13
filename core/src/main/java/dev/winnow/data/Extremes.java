package dev.winnow.data;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the exact bounds of the values of one primitive field. For one thread. */
public final class Extremes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final Type type;
    private boolean nulls;
    private boolean nan;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private byte @Nullable [] min;
    private byte @Nullable [] max;

    public Extremes(Type type) {
        this.type = type;
    }

    /** Takes in the slots from {@code start} up to {@code end}, and all the elements of those that are lists. */
    public void add(Vector vector, int start, int end) {
        if (vector instanceof Vector.Repeated lists) {
            add(lists.children().get(0), lists.offsets()[start], lists.offsets()[end]);
        } else if (vector instanceof Vector.Longs longs) {
            addLongs(longs, start, end);
        } else {
            addBytes((Vector.Bytes) vector, start, end);
        }
    }

    private void addLongs(Vector.Longs vector, int start, int end) {
        long[] values = vector.values();
        boolean[] isNull = vector.nulls();
        boolean floats = type.kind() == Type.Kind.FLOAT;
        for (int slot = start; slot < end; slot++) {
            long code = floats ? Vector.Longs.code(type, values[slot]) : values[slot];
            if (isNull != null && isNull[slot]) {
                nulls = true;
            } else if (floats && code == Codes.NAN) {
                nan = true;
            } else {
                least = Math.min(least, code);
                greatest = Math.max(greatest, code);
            }
        }
    }

    private void addBytes(Vector.Bytes vector, int start, int end) {
        for (int slot = start; slot < end; slot++) {
            if (vector.isNull(slot)) {
                nulls = true;
                continue;
            }
            byte[] buffer = vector.buffers()[slot];
            int from = vector.starts()[slot];
            int to = from + vector.lengths()[slot];
            // The first eight bytes place nearly every value between the bounds so far.
            long head = head(buffer, from, to);
            if (head <= least && (min == null || Arrays.compareUnsigned(buffer, from, to, min, 0, min.length) < 0)) {
                min = vector.copy(slot);
                least = head;
            }
            if (head >= greatest && (max == null || Arrays.compareUnsigned(buffer, from, to, max, 0, max.length) > 0)) {
                max = vector.copy(slot);
                greatest = head;
            }
        }
    }

    /** The first eight bytes, filled up with zeros, as a number that sorts as they do. */
    private static long head(byte[] buffer, int from, int to) {
        long head = 0;
        if (to - from >= Long.BYTES) {
            head = (long) LONGS.get(buffer, from);
        } else {
            for (int i = 0; i < Long.BYTES; i++) {
                head = head << Byte.SIZE | (from + i < to ? buffer[from + i] & 0xFF : 0);
            }
        }
        return head ^ Long.MIN_VALUE;
    }

    /** Without a minimum and a maximum only if there was no value but NaN. */
    public Bounds exact() {
        if (type.hasLongCodes() && least <= greatest) {
            return new Bounds(Codes.ofLong(least), Codes.ofLong(greatest), nulls, true, nan);
        }
        return new Bounds(min, max, nulls, min != null || nan, nan);
    }
}
