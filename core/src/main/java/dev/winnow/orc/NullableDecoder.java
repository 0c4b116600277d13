package dev.winnow.orc;

import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.Arrays;

/** Spreads a column's values over the slots that its PRESENT stream marks. */
final class NullableDecoder implements Decoder {
    private final Bits present;
    private final Decoder values;

    /** For each slot, its place among the values, or -1 for a null. */
    private int[] places = new int[0];

    private int size;
    private int valueCount;

    NullableDecoder(Bits present, Decoder values) {
        this.present = present;
        this.values = values;
    }

    @Override
    public void skip(long count) throws IOException {
        values.skip(present.countOnes(count));
    }

    @Override
    public void read(int count) throws IOException {
        if (size + count > places.length) {
            places = Arrays.copyOf(places, Decoder.grown(places.length, size + count));
        }
        int before = valueCount;
        for (int i = 0; i < count; i++) {
            places[size++] = present.next() == 1 ? valueCount++ : -1;
        }
        values.read(valueCount - before);
    }

    @Override
    public Vector take() throws IOException {
        Vector batch = valueCount == size ? values.take() : values.take().select(places, size);
        size = 0;
        valueCount = 0;
        return batch;
    }
}
