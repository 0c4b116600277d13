package dev.winnow.spi.data;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field for a batch of rows. Its arrays may be longer than its size, and are not changed once it is
 * made. What a null slot holds is arbitrary.
 */
public sealed interface Vector {
    int size();

    /** Which slots are null; null if none is. */
    boolean @Nullable [] nulls();

    /** The vectors of a nested field's children. */
    default List<Vector> children() {
        return List.of();
    }

    default boolean isNull(int slot) {
        boolean[] nulls = nulls();
        return nulls != null && nulls[slot];
    }

    /** A vector of the one primitive value that has this code. */
    static Vector ofCode(Type type, byte[] code) {
        if (!type.hasLongCodes()) {
            return new Bytes(1, null, new byte[][] {code}, new int[1], new int[] {code.length});
        }
        long value = Codes.toLong(code);
        long held = type.kind() == Type.Kind.FLOAT ? Double.doubleToRawLongBits(Codes.toDouble(value)) : value;
        return new Longs(1, null, new long[] {held});
    }

    /** About the memory that the values take once decoded. A value that slots share counts for each of them. */
    long bytes();

    /** The slots from {@code start} up to {@code end}. */
    default Vector slice(int start, int end) {
        return end - start == size() ? this : select(IntStream.range(start, end).toArray(), end - start);
    }

    /** The first {@code count} of these slots as a new vector. A negative slot gives a null. */
    Vector select(int[] slots, int count);

    /**
     * Values whose type {@link Type#hasLongCodes()}. A float keeps the sign of its zero here, as {@link
     * Double#doubleToRawLongBits} of its double: see {@link #code}.
     */
    record Longs(int size, boolean @Nullable [] nulls, long[] values) implements Vector {
        /** The order-preserving code of a value as this vector holds it. */
        public static long code(Type type, long value) {
            return type.kind() == Type.Kind.FLOAT ? Codes.ofDouble(Double.longBitsToDouble(value)) : value;
        }

        @Override
        public long bytes() {
            return (long) Long.BYTES * size;
        }

        @Override
        public Longs select(int[] slots, int count) {
            long[] selected = new long[count];
            for (int i = 0; i < count; i++) {
                selected[i] = slots[i] < 0 ? 0 : values[slots[i]];
            }
            return new Longs(count, selectNulls(this, slots, count), selected);
        }
    }

    /** Codes that are slices of byte arrays, so that pages and dictionaries need not be copied. */
    record Bytes(int size, boolean @Nullable [] nulls, byte[][] buffers, int[] starts, int[] lengths)
            implements Vector {
        public static Bytes allocate(int size, boolean @Nullable [] nulls) {
            return new Bytes(size, nulls, new byte[size][], new int[size], new int[size]);
        }

        public void set(int slot, byte[] buffer, int start, int length) {
            buffers[slot] = buffer;
            starts[slot] = start;
            lengths[slot] = length;
        }

        public int end(int slot) {
            return starts[slot] + lengths[slot];
        }

        public byte[] copy(int slot) {
            return Arrays.copyOfRange(buffers[slot], starts[slot], starts[slot] + lengths[slot]);
        }

        @Override
        public long bytes() {
            long total = (long) Long.BYTES * size;
            for (int slot = 0; slot < size; slot++) {
                total += lengths[slot];
            }
            return total;
        }

        @Override
        public Bytes select(int[] slots, int count) {
            Bytes selected = allocate(count, selectNulls(this, slots, count));
            for (int i = 0; i < count; i++) {
                int slot = slots[i];
                if (slot >= 0) {
                    selected.set(i, buffers[slot], starts[slot], lengths[slot]);
                }
            }
            return selected;
        }
    }

    /** Each child has a slot for each of the struct's, which is null where the struct is. */
    record Struct(int size, boolean @Nullable [] nulls, List<Vector> children) implements Vector {
        @Override
        public long bytes() {
            return size + bytesOfAll(children);
        }

        @Override
        public Struct select(int[] slots, int count) {
            return new Struct(count, selectNulls(this, slots, count), selectAll(children, slots, count));
        }
    }

    /**
     * Lists or maps. Slot {@code i} owns the children's slots from {@code offsets[i]} up to {@code offsets[i + 1]},
     * none if it is null. The offsets start at 0.
     */
    record Repeated(int size, boolean @Nullable [] nulls, int[] offsets, List<Vector> children) implements Vector {
        @Override
        public long bytes() {
            return (long) Long.BYTES * size + bytesOfAll(children);
        }

        @Override
        public Repeated select(int[] slots, int count) {
            int[] selected = new int[count + 1];
            for (int i = 0; i < count; i++) {
                selected[i + 1] = selected[i] + (slots[i] < 0 ? 0 : offsets[slots[i] + 1] - offsets[slots[i]]);
            }
            int[] entries = new int[selected[count]];
            for (int i = 0; i < count; i++) {
                for (int entry = selected[i]; entry < selected[i + 1]; entry++) {
                    entries[entry] = offsets[slots[i]] + entry - selected[i];
                }
            }
            return new Repeated(
                    count, selectNulls(this, slots, count), selected, selectAll(children, entries, entries.length));
        }
    }

    private static long bytesOfAll(List<Vector> vectors) {
        long total = 0;
        for (Vector vector : vectors) {
            total += vector.bytes();
        }
        return total;
    }

    private static List<Vector> selectAll(List<Vector> vectors, int[] slots, int count) {
        return vectors.stream().map(vector -> vector.select(slots, count)).toList();
    }

    private static boolean @Nullable [] selectNulls(Vector vector, int[] slots, int count) {
        boolean[] source = vector.nulls();
        boolean[] nulls = null;
        for (int i = 0; i < count; i++) {
            if (slots[i] < 0 || (source != null && source[slots[i]])) {
                nulls = nulls == null ? new boolean[count] : nulls;
                nulls[i] = true;
            }
        }
        return nulls;
    }
}
