package dev.winnow.parquet;

import dev.winnow.spi.data.RowRanges;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads chosen rows of one column chunk, and fetches only the pages that hold them. */
final class LeafReader {
    private static final int FEW_ROWS = 4;

    private final Leaf leaf;
    private final ChunkPages pages;
    private final RowRanges.Cursor wanted;
    private final long groupStart;
    private final boolean fewValues;

    private int pageNumber = -1;
    private @Nullable DataPage page;
    private @Nullable ValueDecoder decoder;
    private int entry;

    /** Values that were passed over but not yet skipped in the decoder, which may never be needed. */
    private int valuesPassed;

    /** The next row to start, counted in the group. */
    private long row;

    LeafReader(Leaf leaf, ChunkPages pages, RowRanges rows, long groupStart) {
        this.leaf = leaf;
        this.pages = pages;
        this.wanted = rows.cursor();
        this.groupStart = groupStart;
        fewValues = leaf.maxRepetition() == 0 && rows.rowCount() <= FEW_ROWS;
    }

    Entries next(int rows) throws IOException {
        Entries entries = new Entries(leaf, rows);
        for (int left = rows; left > 0; ) {
            seek(wanted.row() - groupStart);
            int run = wanted.advance(left);
            consume(run, entries);
            left -= run;
        }
        if (wanted.isDone()) {
            pages.release();
        }
        return entries;
    }

    private void seek(long target) throws IOException {
        long[] firstRows = pages.locations().firstRows();
        if (firstRows != null && pageNumber + 1 < firstRows.length && target >= firstRows[pageNumber + 1]) {
            int targetPage = pages.locations().pageOf(target);
            row = firstRows[targetPage];
            load(targetPage);
        }
        consume(target - row, null);
    }

    /** Moves to the start of a later row, and keeps what it passes if there is a place for it. */
    private void consume(long rows, @Nullable Entries into) throws IOException {
        long end = row + rows;
        while (true) {
            DataPage current = page;
            if (current == null || entry == current.count()) {
                boolean lastPage = pageNumber + 1 == pages.locations().count();
                // A list may go on in the next page.
                if (row == end && (leaf.maxRepetition() == 0 || lastPage)) {
                    return;
                }
                if (lastPage) {
                    throw new IOException("a column has fewer rows than its row group");
                }
                current = load(pageNumber + 1);
            }
            int from = entry;
            advance(current, end);
            take(current, from, into);
            if (entry < current.count()) {
                return;
            }
        }
    }

    private void advance(DataPage current, long endRow) {
        int[] repetitions = current.repetitions();
        if (repetitions == null) {
            int run = (int) Math.min(endRow - row, current.count() - entry);
            entry += run;
            row += run;
            return;
        }
        for (; entry < current.count() && (repetitions[entry] != 0 || row < endRow); entry++) {
            row += repetitions[entry] == 0 ? 1 : 0;
        }
    }

    private void take(DataPage current, int from, @Nullable Entries into) throws IOException {
        int values = current.valueCount(from, entry, leaf.maxDefinition());
        if (into == null) {
            valuesPassed += values;
            return;
        }
        into.addLevels(current, from, entry);
        if (values > 0) {
            if (decoder == null) {
                decoder = pages.decoder(current, fewValues);
            }
            decoder.skip(valuesPassed);
            valuesPassed = 0;
            into.values.reserve(values);
            decoder.read(into.values, values);
        }
    }

    private DataPage load(int number) throws IOException {
        DataPage loaded = pages.page(number);
        long[] firstRows = pages.locations().firstRows();
        if (firstRows != null
                && number + 1 < firstRows.length
                && loaded.rowCount() != firstRows[number + 1] - firstRows[number]) {
            throw new IOException("a page has other rows than were recorded for it");
        }
        page = loaded;
        pageNumber = number;
        decoder = null;
        entry = 0;
        valuesPassed = 0;
        return loaded;
    }
}
