package dev.winnow.bench.floor;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;

/**
 * Where the data pages of one row lie.
 *
 * @param pages the offset and the length of each page's body
 * @param plainBytes their size when decompressed
 */
record RowPages(Path file, long[] pages, long plainBytes) {
    private static final int TAIL = 8;
    private static final int LONGEST_HEADER = 256;

    /** For a Parquet file with one row group, offset indexes and version 1 pages, as Spark writes the events. */
    static RowPages locate(Path file, long row, boolean withDictionaries) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            in.seek(in.length() - TAIL);
            int footerLength = Integer.reverseBytes(in.readInt());
            List<ColumnChunk> columns = Util.readFileMetaData(
                            slice(in, in.length() - TAIL - footerLength, footerLength))
                    .getRow_groups()
                    .get(0)
                    .getColumns();
            LongStream.Builder pages = LongStream.builder();
            long plainBytes = 0;
            for (ColumnChunk column : columns) {
                PageLocation page = Util.readOffsetIndex(
                                slice(in, column.getOffset_index_offset(), column.getOffset_index_length()))
                        .getPage_locations()
                        .stream()
                        .filter(location -> location.getFirst_row_index() <= row)
                        .reduce((earlier, later) -> later)
                        .orElseThrow();
                plainBytes += addBody(in, page.getOffset(), pages);
                if (withDictionaries && column.getMeta_data().isSetDictionary_page_offset()) {
                    plainBytes += addBody(in, column.getMeta_data().getDictionary_page_offset(), pages);
                }
            }
            return new RowPages(file, pages.build().toArray(), plainBytes);
        }
    }

    /** Returns the page's plain size. */
    private static int addBody(RandomAccessFile in, long offset, LongStream.Builder pages) throws IOException {
        InputStream bytes = slice(in, offset, LONGEST_HEADER);
        PageHeader header = Util.readPageHeader(bytes);
        pages.add(offset + LONGEST_HEADER - bytes.available()).add(header.getCompressed_page_size());
        return header.getUncompressed_page_size();
    }

    void checkRead(long bytes) {
        if (bytes != plainBytes) {
            throw new IllegalStateException(
                    "The floor decompressed " + bytes + " bytes of " + file + ", not " + plainBytes);
        }
    }

    private static InputStream slice(RandomAccessFile in, long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.seek(offset);
        in.readFully(bytes);
        return new ByteArrayInputStream(bytes);
    }
}
