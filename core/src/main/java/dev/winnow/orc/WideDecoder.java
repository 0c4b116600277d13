package dev.winnow.orc;

import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.Arrays;

/** Collects values whose codes have 16 bytes. */
final class WideDecoder implements Decoder {
    private static final int WIDTH = 16;
    private static final byte[] EMPTY = {};

    private final Values values;
    private byte[] codes = EMPTY;
    private int size;

    /** A sequence of such values. */
    interface Values {
        void skip(long count) throws IOException;

        void readCode(byte[] into, int at) throws IOException;
    }

    WideDecoder(Values values) {
        this.values = values;
    }

    @Override
    public void skip(long count) throws IOException {
        values.skip(count);
    }

    @Override
    public void read(int count) throws IOException {
        int needed = Math.multiplyExact(size + count, WIDTH);
        if (needed > codes.length) {
            codes = Arrays.copyOf(codes, Decoder.grown(codes.length, needed));
        }
        for (int i = 0; i < count; i++) {
            values.readCode(codes, WIDTH * size++);
        }
    }

    @Override
    public Vector take() {
        Vector.Bytes batch = Vector.Bytes.allocate(size, null);
        for (int i = 0; i < size; i++) {
            batch.set(i, codes, WIDTH * i, WIDTH);
        }
        codes = EMPTY;
        size = 0;
        return batch;
    }
}
