package dev.winnow.orc;

import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.Arrays;

/** Collects values whose codes are longs. */
final class LongDecoder implements Decoder {
    private static final long[] EMPTY = {};

    private final Numbers numbers;
    private long[] values = EMPTY;
    private int size;

    LongDecoder(Numbers numbers) {
        this.numbers = numbers;
    }

    @Override
    public void skip(long count) throws IOException {
        numbers.skip(count);
    }

    @Override
    public void read(int count) throws IOException {
        if (size + count > values.length) {
            values = Arrays.copyOf(values, Decoder.grown(values.length, size + count));
        }
        numbers.read(values, size, size + count);
        size += count;
    }

    /** One of the values that have been read into this batch. */
    long value(int slot) {
        return values[slot];
    }

    int size() {
        return size;
    }

    @Override
    public Vector.Longs take() {
        Vector.Longs batch = new Vector.Longs(size, null, values);
        values = EMPTY;
        size = 0;
        return batch;
    }
}
