package dev.winnow.parquet;

import dev.winnow.format.DataFile;
import dev.winnow.spi.storage.Range;
import java.io.IOException;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * One primitive column of one row group.
 *
 * @param number counts the file's chunks, group by group
 * @param firstRow the group's first row in the file
 */
record Chunk(Writer writer, int number, Leaf leaf, ColumnChunk entry, long firstRow, long rows) {
    ColumnMetaData stored() {
        return entry.meta_data;
    }

    /** Whether its codec applies to a page's values. */
    boolean isCompressed(PageHeader header) {
        DataPageHeaderV2 v2 = header.data_page_header_v2;
        return header.type != PageType.DATA_PAGE_V2
                || !v2.isSetIs_compressed()
                || v2.is_compressed
                || writer.deniesCompressing();
    }

    /** Its pages, the dictionary included. */
    Range range() {
        return new Range(ChunkPages.start(stored()), stored().total_compressed_size);
    }

    boolean hasOffsetIndex() {
        return entry.offset_index_offset > 0 && entry.offset_index_length > 0;
    }

    Range offsetIndex() {
        return new Range(entry.offset_index_offset, entry.offset_index_length);
    }

    /** Every row has at least one value or null, so with as many of those as rows, no list has a second. */
    boolean hasOneValuePerRow() {
        return leaf.maxRepetition() == 0 || stored().num_values == rows;
    }

    boolean isEncrypted() {
        return entry.isSetCrypto_metadata();
    }

    void requireReadable() throws IOException {
        if (isEncrypted()) {
            throw DataFile.encrypted(stored().path_in_schema);
        }
    }
}
