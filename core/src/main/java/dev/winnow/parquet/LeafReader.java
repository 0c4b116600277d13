package dev.winnow.parquet;

import dev.winnow.spi.data.RowRanges;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads chosen rows of one column chunk, and fetches only the pages that hold them, or by seek points only parts of those. */
final class LeafReader {

    private final Leaf leaf;
    private final ChunkPages pages;
    private final RowRanges.Cursor wanted;
    private final long groupStart;
    private final RowRanges rows;
    private final ChunkPoints points;
    private final @Nullable Stored decodedDictionary;
    private @Nullable ChunkDictionary dictionary;

    /** Not null while {@link #page} is only a part of its page. */
    private @Nullable PartialPage partial;

    /** The row at which that part ends, counted in the group. */
    private long partEnd;

    private int pageNumber = -1;
    private @Nullable DataPage page;
    private @Nullable ValueDecoder decoder;
    private int entry;

    /** Values that were passed over but not yet skipped in the decoder, which may never be needed. */
    private int valuesPassed;

    /** The next row to start, counted in the group. */
    private long row;

    LeafReader(ChunkPages pages, ChunkPoints points, RowRanges rows, @Nullable Stored decodedDictionary) {
        this.pages = pages;
        this.points = points;
        this.rows = rows;
        this.decodedDictionary = decodedDictionary;
        leaf = points.chunk().leaf();
        wanted = rows.cursor();
        groupStart = points.chunk().firstRow();
    }

    Entries next(int count) throws IOException {
        Entries entries = new Entries(leaf, count);
        for (int left = count; left > 0; ) {
            seek(wanted.row() - groupStart);
            int run = wanted.advance(left);
            consume(run, entries);
            left -= run;
        }
        if (wanted.isDone()) {
            pages.release();
            if (partial != null) {
                partial.release();
            }
            if (dictionary != null) {
                dictionary.release();
            }
        }
        return entries;
    }

    private void seek(long target) throws IOException {
        long[] firstRows = pages.locations().firstRows();
        if (firstRows != null && pageNumber + 1 < firstRows.length && target >= firstRows[pageNumber + 1]) {
            load(pages.locations().pageOf(target), target);
        } else if (partial != null && target >= partEnd) {
            load(pageNumber, target);
        }
        consume(target - row, null);
    }

    /** Moves to the start of a later row, and keeps what it passes if there is a place for it. */
    private void consume(long count, @Nullable Entries into) throws IOException {
        long end = row + count;
        while (true) {
            DataPage current = page;
            if (current == null || entry == current.count()) {
                boolean lastPage = pageNumber + 1 == pages.locations().count();
                // A list may go on in the next page.
                if (row == end && (leaf.maxRepetition() == 0 || lastPage || endsWithWholeRow())) {
                    return;
                }
                if (lastPage) {
                    throw new IOException("a column has fewer rows than its row group");
                }
                current = load(pageNumber + 1, row);
            }
            int from = entry;
            advance(current, end);
            take(current, from, into);
            if (entry < current.count()) {
                return;
            }
        }
    }

    /** Parts start and end with rows, unless that is at the end of a page. Only a page that starts with a row has points. */
    private boolean endsWithWholeRow() {
        return partial != null
                && (groupStart + partEnd < points.start(pageNumber + 1) || points.page(pageNumber + 1) != null);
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
                decoder = pages.decoder(current, this::dictionary);
            }
            decoder.skip(valuesPassed);
            valuesPassed = 0;
            into.values.reserve(values);
            decoder.read(into.values, values);
        }
    }

    private ChunkDictionary dictionary() {
        if (dictionary == null) {
            dictionary = new ChunkDictionary(leaf, pages, points, rows, decodedDictionary);
        }
        return dictionary;
    }

    /** Loads a page, or a part of it that starts at or before the target. */
    private DataPage load(int number, long target) throws IOException {
        PartialPage.Part part = loadPart(number, target);
        DataPage loaded = part == null ? pages.page(number) : part.page();
        long[] firstRows = pages.locations().firstRows();
        if (firstRows != null) {
            row = firstRows[number] + (part == null ? 0 : part.firstRow());
            partEnd = row + loaded.rowCount();
            if (part == null && number + 1 < firstRows.length && partEnd != firstRows[number + 1]) {
                throw new IOException("a page has other rows than were recorded for it");
            }
        }
        page = loaded;
        pageNumber = number;
        decoder = null;
        entry = 0;
        valuesPassed = part == null ? 0 : part.skip();
        return loaded;
    }

    private PartialPage.@Nullable Part loadPart(int number, long target) throws IOException {
        if (partial != null && number != pageNumber) {
            partial.release();
            partial = null;
        }
        RowRanges some = points.someOf(number, rows, groupStart + target);
        // If the target is not wanted, the page is loaded to see whether a list goes on in it.
        boolean seeks = some != null && some.start(0) == groupStart + target;
        if (seeks && partial == null) {
            partial = points.page(number);
        }
        PartialPage.Part part =
                seeks && some != null && partial != null ? partial.read(some, points.start(number)) : null;
        if (part == null && partial != null) {
            partial.release();
            partial = null;
        }
        return part;
    }
}
