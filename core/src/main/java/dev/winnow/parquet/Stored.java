package dev.winnow.parquet;

import java.util.Arrays;

/** Non-null values as a page stores them: numbers as raw bits, or slices of bytes. */
final class Stored {
    private static final long[] NO_NUMBERS = {};
    private static final byte[][] NO_BUFFERS = {};
    private static final int[] NO_INTS = {};

    final boolean binary;
    long[] numbers = NO_NUMBERS;
    byte[][] buffers = NO_BUFFERS;
    int[] starts = NO_INTS;
    int[] lengths = NO_INTS;
    int size;

    Stored(Leaf leaf, int capacity) {
        binary = leaf.isBinary();
        reserve(capacity);
    }

    /** Makes room for more values. */
    void reserve(int more) {
        int capacity = binary ? starts.length : numbers.length;
        if (more <= capacity - size) {
            return;
        }
        int larger = Math.max(Math.addExact(size, more), 2 * capacity);
        if (binary) {
            buffers = Arrays.copyOf(buffers, larger);
            starts = Arrays.copyOf(starts, larger);
            lengths = Arrays.copyOf(lengths, larger);
        } else {
            numbers = Arrays.copyOf(numbers, larger);
        }
    }

    void add(byte[] buffer, int start, int length) {
        buffers[size] = buffer;
        starts[size] = start;
        lengths[size++] = length;
    }

    /** Appends the entries with the first {@code count} of these numbers, for which there is room. */
    void addAll(Stored entries, int[] ids, int count) {
        if (binary) {
            for (int i = 0; i < count; i++) {
                int id = ids[i];
                add(entries.buffers[id], entries.starts[id], entries.lengths[id]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                numbers[size + i] = entries.numbers[ids[i]];
            }
            size += count;
        }
    }
}
