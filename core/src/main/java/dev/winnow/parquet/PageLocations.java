package dev.winnow.parquet;

import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Where the data pages of a column chunk lie.
 *
 * @param sizes each page's stored size, header included
 * @param firstRows for each page, the rows of the group that start before it; null if that needs decoding
 */
record PageLocations(long[] offsets, int[] sizes, long @Nullable [] firstRows) {
    static final PageLocations NONE = new PageLocations(new long[0], new int[0], new long[0]);

    private static final int USUAL_HEADER = 256;

    /** What the file's offset index claims, or null if it has none that could be right. See {@link PageDirectory}. */
    static @Nullable PageLocations claimedBy(Source source, Chunk chunk) throws IOException {
        Range index = chunk.offsetIndex();
        if (!chunk.hasOffsetIndex() || chunk.isEncrypted() || index.length() > source.size() - index.offset()) {
            return null;
        }
        byte[] bytes = source.read(index.offset(), index.length());
        List<PageLocation> pages;
        try {
            pages = Util.readOffsetIndex(new ByteArrayInputStream(bytes)).page_locations;
        } catch (IOException | RuntimeException damaged) {
            return null;
        }
        long earliestOffset = chunk.range().offset();
        long earliestRow = 0;
        for (PageLocation page : pages) {
            if (page.offset < earliestOffset
                    || page.compressed_page_size <= 0
                    || page.compressed_page_size > source.size() - page.offset
                    || page.first_row_index < earliestRow
                    || page.first_row_index > chunk.rows()) {
                return null;
            }
            earliestOffset = page.offset + page.compressed_page_size;
            earliestRow = page.first_row_index;
        }
        return pages.isEmpty() || pages.get(0).first_row_index != 0 ? null : of(pages, true);
    }

    /** From the pages' headers. They give the first rows only if each value is a row. */
    static PageLocations walk(Source source, Chunk chunk) throws IOException {
        List<PageLocation> pages = new ArrayList<>();
        long offset = chunk.range().offset();
        long seen = 0;
        // Counts values and not bytes, since old writers left the dictionary's header out of the chunk's size.
        while (seen < chunk.stored().num_values) {
            Header header = header(source, offset, chunk.range().end());
            int values = valueCount(header.parsed);
            if (values < 0) {
                throw new IOException("a page header is damaged");
            }
            int size = Math.addExact(header.length, header.parsed.compressed_page_size);
            if (header.parsed.type == PageType.DATA_PAGE || header.parsed.type == PageType.DATA_PAGE_V2) {
                pages.add(new PageLocation(offset, size, seen));
                seen += values;
            }
            offset += size;
        }
        return of(pages, chunk.leaf().maxRepetition() == 0 || seen == chunk.rows() || pages.size() <= 1);
    }

    private record Header(PageHeader parsed, int length) {}

    private static Header header(Source source, long offset, long chunkEnd) throws IOException {
        // The first try stays inside the chunk, since the bytes behind it may cost another request.
        long window = offset < chunkEnd ? Math.min(USUAL_HEADER, chunkEnd - offset) : USUAL_HEADER;
        for (; ; window *= 4) {
            byte[] bytes = source.read(offset, Math.min(window, source.size() - offset));
            ByteArrayInputStream stream = new ByteArrayInputStream(bytes);
            try {
                PageHeader header = Thrift.pageHeader(stream);
                return new Header(header, bytes.length - stream.available());
            } catch (IOException e) {
                // Statistics can make a header of any length, so only a window far larger proves damage.
                if (e instanceof Thrift.Unsupported || bytes.length < window || window > 1 << 23) {
                    throw e;
                }
            }
        }
    }

    static int valueCount(PageHeader header) {
        if (header.type == PageType.DATA_PAGE) {
            return header.data_page_header.num_values;
        }
        return header.type == PageType.DATA_PAGE_V2 ? header.data_page_header_v2.num_values : 0;
    }

    private static PageLocations of(List<PageLocation> pages, boolean rowsKnown) {
        long[] offsets = new long[pages.size()];
        int[] sizes = new int[pages.size()];
        long[] firstRows = new long[pages.size()];
        for (int i = 0; i < pages.size(); i++) {
            offsets[i] = pages.get(i).offset;
            sizes[i] = pages.get(i).compressed_page_size;
            firstRows[i] = pages.get(i).first_row_index;
        }
        return new PageLocations(offsets, sizes, rowsKnown ? firstRows : null);
    }

    /** A page count as an int, then each page's offset (long), size (int) and first row (long). */
    void write(DataOutput out) throws IOException {
        long[] rows = Objects.requireNonNull(firstRows);
        out.writeInt(count());
        for (int i = 0; i < count(); i++) {
            out.writeLong(offsets[i]);
            out.writeInt(sizes[i]);
            out.writeLong(rows[i]);
        }
    }

    static PageLocations read(DataInput in) throws IOException {
        List<PageLocation> pages = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            pages.add(new PageLocation(in.readLong(), in.readInt(), in.readLong()));
        }
        return of(pages, true);
    }

    boolean isSameAs(PageLocations other) {
        return Arrays.equals(offsets, other.offsets)
                && Arrays.equals(sizes, other.sizes)
                && Arrays.equals(firstRows, other.firstRows);
    }

    int count() {
        return offsets.length;
    }

    /** The page in which a row starts, or 0 if that is not known. */
    int pageOf(long row) {
        if (firstRows == null) {
            return 0;
        }
        int found = Arrays.binarySearch(firstRows, row);
        int page = found < 0 ? -found - 2 : found;
        // Of pages with the same first row, all but the last start no row.
        while (page + 1 < count() && firstRows[page + 1] == row) {
            page++;
        }
        return page;
    }
}
