package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Puts together a file of one column from pages that no library at hand writes. */
final class HandWrittenFile {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final List<PageLocation> pages = new ArrayList<>();
    private final SchemaElement column;
    private final Encoding encoding;
    private final CompressionCodec codec;
    private String writer = "";
    private long values;
    private long rows;

    HandWrittenFile(SchemaElement column, Encoding encoding, CompressionCodec codec) {
        this.column = column;
        this.encoding = encoding;
        this.codec = codec;
        out.writeBytes("PAR1".getBytes(US_ASCII));
    }

    HandWrittenFile page(int rowsStarted, int valueCount, int plainSize, byte[] stored) throws IOException {
        PageHeader header = new PageHeader(PageType.DATA_PAGE, plainSize, stored.length)
                .setData_page_header(new DataPageHeader(valueCount, encoding, Encoding.RLE, Encoding.RLE));
        return page(rowsStarted, valueCount, header, stored);
    }

    HandWrittenFile by(String program) {
        writer = program;
        return this;
    }

    HandWrittenFile page(int rowsStarted, int valueCount, PageHeader header, byte[] stored) throws IOException {
        int start = out.size();
        Util.writePageHeader(header, out);
        out.writeBytes(stored);
        pages.add(new PageLocation(start, out.size() - start, rows));
        values += valueCount;
        rows += rowsStarted;
        return this;
    }

    Path write(Path file) throws IOException {
        int end = out.size();
        Util.writeOffsetIndex(new OffsetIndex(pages), out);
        ColumnChunk chunk = new ColumnChunk(4)
                .setMeta_data(new ColumnMetaData(
                        column.type, List.of(encoding), List.of(column.name), codec, values, end - 4, end - 4, 4))
                .setOffset_index_offset(end)
                .setOffset_index_length(out.size() - end);
        int start = out.size();
        Util.writeFileMetaData(
                new FileMetaData(
                                1,
                                List.of(new SchemaElement("schema").setNum_children(1), column),
                                rows,
                                List.of(new RowGroup(List.of(chunk), end - 4, rows)))
                        .setCreated_by(writer),
                out);
        out.writeBytes(ByteBuffer.allocate(8)
                .order(LITTLE_ENDIAN)
                .putInt(out.size() - start)
                .put("PAR1".getBytes(US_ASCII))
                .array());
        return Files.write(file, out.toByteArray());
    }
}
