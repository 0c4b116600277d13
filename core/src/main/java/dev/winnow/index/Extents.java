package dev.winnow.index;

import java.util.Arrays;

/** A list of extents that takes no object for each. */
final class Extents {
    private long[] offsets = new long[16];
    private int[] lengths = new int[16];
    private int size;

    void add(Extent extent) {
        if (size == offsets.length) {
            resize(2 * size);
        }
        offsets[size] = extent.offset();
        lengths[size++] = extent.length();
    }

    /** Ends the adding. */
    void trim() {
        resize(size);
    }

    private void resize(int capacity) {
        offsets = Arrays.copyOf(offsets, capacity);
        lengths = Arrays.copyOf(lengths, capacity);
    }

    int size() {
        return size;
    }

    Extent get(int number) {
        return new Extent(offsets[number], lengths[number]);
    }
}
