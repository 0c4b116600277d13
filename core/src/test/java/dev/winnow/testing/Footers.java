package dev.winnow.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Rewrites the metadata of Parquet files, to imitate what other writers leave out or get wrong. */
public final class Footers {
    private static final int TAIL_BYTES = 8;

    private final byte[] original;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final FileMetaData footer;

    private Footers(Path file) throws IOException {
        original = Files.readAllBytes(file);
        int tail = original.length - TAIL_BYTES;
        int start = tail - ByteBuffer.wrap(original).order(LITTLE_ENDIAN).getInt(tail);
        body.write(original, 0, start);
        footer = Util.readFileMetaData(from(start));
    }

    public static void edit(Path file, Consumer<FileMetaData> change) {
        try {
            Footers parts = new Footers(file);
            change.accept(parts.footer);
            parts.save(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void editChunks(Path file, Consumer<ColumnChunk> change) {
        edit(
                file,
                footer -> footer.getRow_groups()
                        .forEach(group -> group.getColumns().forEach(change)));
    }

    /** Changes the page statistics of one column in the first row group. */
    public static void editColumnIndex(Path file, int column, Consumer<ColumnIndex> change) throws IOException {
        Footers parts = new Footers(file);
        parts.editColumnIndex(firstChunk(parts.footer, column), change);
        parts.save(file);
    }

    /** Changes the page statistics of those of the chosen chunks that have them. */
    public static void editColumnIndexes(Path file, Predicate<ColumnChunk> chosen, Consumer<ColumnIndex> change)
            throws IOException {
        Footers parts = new Footers(file);
        for (RowGroup group : parts.footer.getRow_groups()) {
            for (ColumnChunk chunk : group.getColumns()) {
                if (chunk.isSetColumn_index_offset() && chosen.test(chunk)) {
                    parts.editColumnIndex(chunk, change);
                }
            }
        }
        parts.save(file);
    }

    private void editColumnIndex(ColumnChunk chunk, Consumer<ColumnIndex> change) throws IOException {
        ColumnIndex index = Util.readColumnIndex(from(chunk.getColumn_index_offset()));
        change.accept(index);
        int start = body.size();
        Util.writeColumnIndex(index, body);
        chunk.setColumn_index_offset(start).setColumn_index_length(body.size() - start);
    }

    /** Changes the offset index of every chunk that has one. */
    public static void editOffsetIndexes(Path file, BiConsumer<ColumnChunk, List<PageLocation>> change)
            throws IOException {
        Footers parts = new Footers(file);
        for (RowGroup group : parts.footer.getRow_groups()) {
            for (ColumnChunk chunk : group.getColumns()) {
                if (chunk.isSetOffset_index_offset()) {
                    OffsetIndex index = Util.readOffsetIndex(parts.from(chunk.getOffset_index_offset()));
                    change.accept(chunk, index.getPage_locations());
                    int start = parts.body.size();
                    Util.writeOffsetIndex(index, parts.body);
                    chunk.setOffset_index_offset(start).setOffset_index_length(parts.body.size() - start);
                }
            }
        }
        parts.save(file);
    }

    /** The first row of each page of one column in the first row group. */
    public static List<Long> pageStarts(Path file, int column) throws IOException {
        Footers parts = new Footers(file);
        long offset = firstChunk(parts.footer, column).getOffset_index_offset();
        return Util.readOffsetIndex(parts.from(offset)).getPage_locations().stream()
                .map(PageLocation::getFirst_row_index)
                .toList();
    }

    public static ColumnChunk firstChunk(FileMetaData footer, int column) {
        return footer.getRow_groups().get(0).getColumns().get(column);
    }

    public static void dropPageIndex(ColumnChunk chunk) {
        chunk.unsetColumn_index_offset();
        chunk.unsetColumn_index_length();
        chunk.unsetOffset_index_offset();
        chunk.unsetOffset_index_length();
    }

    private InputStream from(long offset) {
        return new ByteArrayInputStream(original, (int) offset, original.length);
    }

    private void save(Path file) throws IOException {
        int start = body.size();
        Util.writeFileMetaData(footer, body);
        body.writeBytes(ByteBuffer.allocate(TAIL_BYTES)
                .order(LITTLE_ENDIAN)
                .putInt(body.size() - start)
                .put("PAR1".getBytes(US_ASCII))
                .array());
        Files.write(file, body.toByteArray());
    }
}
