package dev.winnow.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/**
 * Places in a page at which decoding can start. Each is the start of a row, and the last is the page's end.
 *
 * @param entries the values and nulls before each mark
 * @param offsets where the mark's next value lies in the plain body; for dictionary ids, where its run does
 * @param skips the ids of that run which come before the mark
 */
record Marks(int[] rows, int[] entries, int[] offsets, int[] skips) {
    private static final int ENTRIES_APART = 2048;
    private static final int BYTES_APART = 4096;

    /** Just the start and the end, for values of one width without nulls: arithmetic finds the others. */
    static Marks ofEnds(int values, int start, int width) {
        int[] rows = {0, values};
        return new Marks(
                rows, rows, new int[] {start, Math.addExact(start, Math.multiplyExact(values, width))}, new int[2]);
    }

    /**
     * Walks a page of plain values or of dictionary ids.
     *
     * @param start the offset in the plain body of the values' position, which is behind the width of the ids
     * @param idWidth 0 for plain values
     */
    static Marks of(Leaf leaf, DataPage page, int start, int idWidth) throws IOException {
        ByteBuffer values = page.values().slice().order(page.values().order());
        int most = page.count() / ENTRIES_APART + values.limit() / BYTES_APART + 2;
        int[] rows = new int[most];
        int[] entries = new int[most];
        int[] offsets = new int[most];
        int[] skips = new int[most];
        HybridDecoder ids = idWidth == 0 ? null : new HybridDecoder(values, idWidth);
        boolean lengthsVary = ids == null && leaf.isByteArray();
        offsets[0] = start;
        int count = 1;
        for (int entry = 0, row = 0, at = 0; entry < page.count(); count++) {
            int end = Math.min(page.count(), entry + ENTRIES_APART);
            int from = entry;
            if (lengthsVary) {
                int[] definitions = page.definitions();
                for (int stop = at + BYTES_APART; (entry < end && at < stop) || page.continuesRow(entry); entry++) {
                    if (definitions == null || definitions[entry] == leaf.maxDefinition()) {
                        int length = values.getInt(at);
                        at = Objects.checkFromIndexSize(at + Integer.BYTES, length, values.limit()) + length;
                    }
                }
            } else {
                for (entry = end; page.continuesRow(entry); ) {
                    entry++;
                }
                int passed = page.valueCount(from, entry, leaf.maxDefinition());
                if (ids == null) {
                    at = Math.addExact(at, Math.multiplyExact(passed, leaf.width()));
                } else {
                    ids.skip(passed);
                    at = ids.runOffset();
                    skips[count] = ids.passedInRun();
                }
            }
            row += page.rowCount(from, entry);
            rows[count] = row;
            entries[count] = entry;
            offsets[count] = start + at;
        }
        return new Marks(
                Arrays.copyOf(rows, count),
                Arrays.copyOf(entries, count),
                Arrays.copyOf(offsets, count),
                Arrays.copyOf(skips, count));
    }

    int last() {
        return rows.length - 1;
    }

    /** The last mark at or before a row. */
    int before(int row) {
        return lastAtMost(rows, rows.length, row);
    }

    /** The last of the first {@code count} rising numbers that is not above the value, or else the first. */
    static int lastAtMost(int[] rising, int count, int value) {
        int low = 0;
        for (int high = count - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (rising[middle] <= value) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    int maxBytes() {
        return (1 + 4 * rows.length) * Varints.MAX_BYTES;
    }

    void write(ByteBuffer out, boolean repeated, boolean ids) {
        Varints.write(last(), out);
        Varints.write(offsets[0], out);
        for (int i = 1; i < rows.length; i++) {
            Varints.write(rows[i] - rows[i - 1], out);
            Varints.write(offsets[i] - offsets[i - 1], out);
            if (repeated) {
                Varints.write(entries[i] - entries[i - 1], out);
            }
            if (ids) {
                Varints.write(skips[i], out);
            }
        }
    }

    static Marks read(ByteBuffer in, boolean repeated, boolean ids) {
        int[] rows = new int[Varints.count(in) + 1];
        int[] entries = repeated ? new int[rows.length] : rows;
        int[] offsets = new int[rows.length];
        int[] skips = new int[rows.length];
        offsets[0] = Varints.read(in);
        for (int i = 1; i < rows.length; i++) {
            rows[i] = Math.addExact(rows[i - 1], Varints.read(in));
            offsets[i] = Math.addExact(offsets[i - 1], Varints.read(in));
            if (repeated) {
                entries[i] = Math.addExact(entries[i - 1], Varints.read(in));
            }
            skips[i] = ids ? Varints.read(in) : 0;
        }
        return new Marks(rows, entries, offsets, skips);
    }
}
