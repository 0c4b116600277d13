package dev.winnow.orc;

import dev.winnow.format.ColumnReader;
import dev.winnow.spi.data.Vector;
import java.io.IOException;

/** Collects strings that are stored as numbers of a dictionary's entries. It loads entries only up to the last used. */
final class DictionaryDecoder implements Decoder {
    private final LongDecoder numbers;
    private final BytesDecoder entries;
    private final int entryCount;

    DictionaryDecoder(Integers numbers, BytesDecoder entries, int entryCount) {
        this.numbers = new LongDecoder(numbers);
        this.entries = entries;
        this.entryCount = entryCount;
    }

    @Override
    public void skip(long count) throws IOException {
        numbers.skip(count);
    }

    @Override
    public void read(int count) throws IOException {
        numbers.read(count);
    }

    @Override
    public Vector take() throws IOException {
        Vector.Longs batch = numbers.take();
        int[] used = new int[batch.size()];
        int needed = 0;
        for (int i = 0; i < used.length; i++) {
            long entry = batch.values()[i];
            if (entry < 0 || entry >= entryCount) {
                throw new IOException("one of its values is not in its dictionary, so it is damaged");
            }
            used[i] = (int) entry;
            needed = Math.max(needed, used[i] + 1);
        }
        for (int missing = needed - entries.soFar().size(); missing > 0; missing -= ColumnReader.BATCH_ROWS) {
            entries.read(Math.min(missing, ColumnReader.BATCH_ROWS));
        }
        return entries.soFar().select(used, used.length);
    }
}
