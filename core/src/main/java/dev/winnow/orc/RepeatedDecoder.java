package dev.winnow.orc;

import dev.winnow.format.ColumnReader;
import dev.winnow.spi.data.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Collects lists or maps. */
final class RepeatedDecoder implements Decoder {
    private final Integers lengths;
    private final StructDecoder entries;
    private int[] offsets = new int[1];
    private int size;

    RepeatedDecoder(Integers lengths, List<Decoder> children) {
        this.lengths = lengths;
        entries = new StructDecoder(children);
    }

    @Override
    public void skip(long count) throws IOException {
        entries.skip(lengths.sumLengths(count));
    }

    @Override
    public void read(int count) throws IOException {
        if (size + count >= offsets.length) {
            offsets = Arrays.copyOf(offsets, Decoder.grown(offsets.length, size + count + 1));
        }
        int before = offsets[size];
        for (int i = 0; i < count; i++, size++) {
            offsets[size + 1] = Math.addExact(offsets[size], lengths.nextLength());
        }
        for (int left = offsets[size] - before; left > 0; left -= ColumnReader.BATCH_ROWS) {
            entries.read(Math.min(left, ColumnReader.BATCH_ROWS));
        }
    }

    @Override
    public Vector take() throws IOException {
        Vector batch = new Vector.Repeated(size, null, offsets, entries.take().children());
        offsets = new int[1];
        size = 0;
        return batch;
    }
}
