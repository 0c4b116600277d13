package dev.winnow.scan;

import dev.winnow.data.Vectors;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.ColumnReaders;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Condition;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Reads one slice of an open file: first the predicate's columns, to find the exact rows, and then only those rows of
 * the others. Every query and every engine reads through this. One thread at a time may use it.
 */
public final class SliceScan {
    private final TableFile.Slice slice;
    private final Source source;
    private final DataFile footer;
    private RowRanges rows;

    /** The matches' values in the predicate's columns, while they are few. For many, decoding again costs little. */
    private final List<Vector> kept = new ArrayList<>();

    private List<Field> keptColumns = List.of();

    public SliceScan(TableFile.Slice slice, Source source, DataFile footer) {
        this.slice = slice;
        this.source = source;
        this.footer = footer;
        rows = slice.rows();
    }

    /** Narrows the slice to the rows for which the condition is true, and returns them. Called at most once. */
    public RowRanges filter(Condition condition) throws IOException {
        return filter(new RowFilter(condition, slice.file()), () -> false);
    }

    RowRanges filter(RowFilter filter, BooleanSupplier stop) throws IOException {
        if (filter.columns().isEmpty()) {
            rows = filter.evaluate(List.of(), 1)[0] ? rows : RowRanges.NONE;
            return rows;
        }
        RowRanges.Builder matches = new RowRanges.Builder();
        RowRanges.Cursor cursor = rows.cursor();
        int[] slots = new int[(int) Math.min(rows.rowCount(), ColumnReader.BATCH_ROWS)];
        long count = 0;
        long pinned = 0;
        keptColumns = filter.columns();
        try (ColumnReaders readers = new ColumnReaders(source, footer, slice.group(), filter.columns(), rows)) {
            while (readers.hasNext() && !stop.getAsBoolean()) {
                // The thread that asked may be the one that does the work, and interrupting it is how a query is
                // stopped.
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("interrupted");
                }
                Vector.Struct batch = readers.next();
                int found =
                        record(filter.evaluate(batch.children(), batch.size()), batch.size(), cursor, slots, matches);
                if (found > 0 && !keptColumns.isEmpty()) {
                    count += found;
                    // A selection shares the buffers of its whole batch.
                    pinned += batch.bytes();
                    kept.add(batch.select(slots, found));
                    if (count > ColumnReader.BATCH_ROWS || pinned > ColumnReaders.BATCH_BYTES) {
                        keptColumns = List.of();
                        kept.clear();
                    }
                }
            }
        }
        rows = matches.build();
        return rows;
    }

    /** Notes the slot and the row of each flag that is set, and returns how many there are. */
    private static int record(boolean[] flags, int size, RowRanges.Cursor cursor, int[] slots, RowRanges.Builder rows) {
        int found = 0;
        for (int slot = 0; slot < size; ) {
            long offset = cursor.row() - slot;
            int end = slot + cursor.advance(size - slot);
            for (; slot < end; slot++) {
                if (flags[slot]) {
                    slots[found++] = slot;
                    rows.add(offset + slot, offset + slot + 1);
                }
            }
        }
        return found;
    }

    /** Opens some of the file's columns at the rows that are left. */
    public ColumnReaders read(List<Field> columns) {
        ColumnReaders readers = new ColumnReaders(source, footer, slice.group(), columns, rows);
        if (!kept.isEmpty()) {
            List<Vector> values = Vectors.concat(kept).children();
            for (int column = 0; column < columns.size(); column++) {
                int position = keptColumns.indexOf(columns.get(column));
                if (position >= 0) {
                    readers.provide(column, values.get(position));
                }
            }
        }
        return readers;
    }
}
