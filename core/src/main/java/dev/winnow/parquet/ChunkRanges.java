package dev.winnow.parquet;

import dev.winnow.format.DataFile;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Which bytes of a file its readers will ask for, so that a remote store can be asked for them together. */
final class ChunkRanges {
    /** Holds a page's header, unless its statistics are long. */
    private static final int HEADER_BYTES = 1024;

    private ChunkRanges() {}

    /** Writers put a group's offset indexes one after another, and its column indexes too. */
    static List<Range> pageIndexes(RowGroup group) {
        List<Range> spans = new ArrayList<>();
        addSpan(
                group.columns.stream()
                        .map(chunk -> new Range(chunk.offset_index_offset, chunk.offset_index_length))
                        .toList(),
                spans);
        addSpan(
                group.columns.stream()
                        .map(chunk -> new Range(chunk.column_index_offset, chunk.column_index_length))
                        .toList(),
                spans);
        return spans;
    }

    private static void addSpan(List<Range> ranges, List<Range> into) {
        long start = Long.MAX_VALUE;
        long end = 0;
        for (Range range : ranges) {
            if (range.offset() > 0 && range.length() > 0) {
                start = Math.min(start, range.offset());
                end = Math.max(end, range.end());
            }
        }
        if (start < end && end - start <= DataFile.LARGEST_INDEX_RANGE) {
            into.add(new Range(start, end - start));
        }
    }

    /** The dictionary, and the pages or parts that hold the rows; the whole chunk if it is not known which those are. */
    static List<Range> pages(ChunkPoints points, RowRanges rows) {
        Chunk chunk = points.chunk();
        PageLocations pages = points.locations();
        if (pages.firstRows() == null || pages.count() == 0) {
            return List.of(chunk.range());
        }
        long groupStart = chunk.firstRow();
        List<Range> ranges = new ArrayList<>(points.dictionaryRanges(rows));
        for (int range = 0, page = 0; range < rows.size(); range++) {
            int last = pages.pageOf(rows.end(range) - 1 - groupStart);
            for (page = Math.max(page, pages.pageOf(rows.start(range) - groupStart)); page <= last; page++) {
                ranges.addAll(points.ranges(page, rows));
            }
        }
        return ranges;
    }

    /** The header at the chunk's start, and those of the pages that its offset index claims. */
    static List<Range> headers(Chunk chunk, @Nullable PageLocations claimed) {
        if (claimed == null) {
            return List.of();
        }
        List<Range> headers = new ArrayList<>(otherHeaders(claimed, List.of()));
        headers.add(new Range(
                chunk.range().offset(), Math.min(HEADER_BYTES, chunk.range().length())));
        return headers;
    }

    /** The headers of the pages that are not among these ranges. */
    static List<Range> otherHeaders(PageLocations pages, List<Range> fetched) {
        Set<Range> whole = new HashSet<>(fetched);
        List<Range> headers = new ArrayList<>();
        for (int page = 0; page < pages.count(); page++) {
            if (!whole.contains(new Range(pages.offsets()[page], pages.sizes()[page]))) {
                headers.add(new Range(pages.offsets()[page], Math.min(HEADER_BYTES, pages.sizes()[page])));
            }
        }
        return headers;
    }
}
