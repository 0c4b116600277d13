package dev.winnow.parquet;

import dev.winnow.format.ColumnReader;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pages of one column chunk that can be read in parts. The group's points are fetched when first needed. */
record ChunkPoints(Source source, Chunk chunk, PageLocations locations, Supplier<GroupPoints> group) {
    /** Null if the page has no points, or none that fit it. */
    @Nullable
    PartialPage page(int number) {
        PagePoints points = locations.firstRows() == null ? null : group.get().of(chunk.leaf(), number);
        if (points == null) {
            return null;
        }
        boolean dictionary = number == GroupPoints.DICTIONARY;
        long offset = dictionary ? chunk.range().offset() : locations.offsets()[number];
        long size = dictionary ? locations.offsets()[0] - offset : locations.sizes()[number];
        Marks marks = points.marks();
        boolean fits = (long) points.headerBytes() + points.pieces().storedSize() <= size
                && ChunkPages.isPlausible(points.pieces().plainSize(), chunk.stored())
                && (dictionary
                        ? points.levels() == null && points.idWidth() == 0
                        : points.rowCount() == end(number) - start(number)
                                && marks.entries()[marks.last()] <= chunk.stored().num_values);
        return fits ? new PartialPage(source, chunk.leaf(), chunk.stored().codec, offset, points) : null;
    }

    /** The dictionary, if these rows are few enough to look their entries up one by one. */
    @Nullable
    PartialPage dictionaryFor(RowRanges rows) {
        PartialPage dictionary = rows.rowCount() <= ColumnReader.BATCH_ROWS ? page(GroupPoints.DICTIONARY) : null;
        return dictionary != null && dictionary.affords(rows.size()) ? dictionary : null;
    }

    /** The wanted rows that start in a page, from a row on; null if that is all its rows, which need no points. */
    @Nullable
    RowRanges someOf(int page, RowRanges rows, long from) {
        if (locations.firstRows() == null) {
            return null;
        }
        RowRanges some = rows.slice(Math.max(from, start(page)), end(page));
        return some.isEmpty() || some.rowCount() == end(page) - start(page) ? null : some;
    }

    /** The first row that starts in a page, counted in the file. */
    long start(int page) {
        return chunk.firstRow() + Objects.requireNonNull(locations.firstRows())[page];
    }

    private long end(int page) {
        return page + 1 < locations.count() ? start(page + 1) : chunk.firstRow() + chunk.rows();
    }

    /** The bytes that reading these rows fetches of a page. */
    List<Range> ranges(int page, RowRanges rows) {
        RowRanges some = someOf(page, rows, 0);
        PartialPage partial = some == null ? null : page(page);
        List<Range> parts = some == null || partial == null ? null : partial.ranges(some, start(page));
        return parts == null
                ? List.of(new Range(locations.offsets()[page], locations.sizes()[page]))
                : parts;
    }

    /**
     * The same for the dictionary. Which entries the rows have is not known yet, so one in the middle stands in for
     * each. A remote store is asked for all of it, which saves a round trip.
     */
    List<Range> dictionaryRanges(RowRanges rows) {
        long start = chunk.range().offset();
        PartialPage dictionary = source.prefetches() ? null : dictionaryFor(rows);
        long middle = dictionary == null ? 0 : dictionary.rowCount() / 2;
        List<Range> parts = dictionary == null ? null : dictionary.ranges(RowRanges.of(middle, middle + 1), 0);
        return parts == null ? List.of(new Range(start, locations.offsets()[0] - start)) : parts;
    }
}
