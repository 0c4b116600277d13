package dev.winnow.format;

import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * A data file's parsed footer. It is thread-safe, holds no open file, and is cached between queries; methods that read
 * take the open file. A group is a Parquet row group or an ORC stripe. Row numbers count from the start of the file.
 *
 * <p>Damage may surface as any {@link IOException} or {@link RuntimeException}. Callers add the file's name, so a
 * message reads as the end of "Cannot read FILE: ".
 */
public interface DataFile {
    /** No real schema is deeper, and the limit keeps recursion and Parquet's levels small. */
    int MAX_DEPTH = 100;

    /** A group's page indexes are fetched for all its columns at once only up to this size. */
    int LARGEST_INDEX_RANGE = 4 << 20;

    /** What {@link #read} throws for an encrypted column. The file's other columns can be read. */
    static IOException encrypted(List<String> column) {
        return new IOException("its column " + Names.quote(column) + " is encrypted, and only the others can be read");
    }

    /** What opening a file throws if its schema is deeper than {@link #MAX_DEPTH}. */
    static IOException tooDeep() {
        return new IOException("its schema is nested more than " + MAX_DEPTH + " levels deep");
    }

    Field schema();

    /** The primitive fields as the file numbers them. A VARIANT is one field of the schema, but several here. */
    default List<Field> storedLeaves() {
        return schema().leaves();
    }

    /** The first row of each group, and then the file's row count. Groups may be empty. */
    long[] groupStarts();

    /** The byte at which each group starts, if that alone decides which of an engine's splits reads it; else empty. */
    default long[] groupOffsets() {
        return new long[0];
    }

    /** What the footer proves about a primitive field of {@link #schema()} in a group. */
    Bounds bounds(int group, Field leaf);

    /** The units in which a primitive field is decoded: pages, or strides of the row index. They tile the group. */
    List<Page> pages(Source source, int group, Field leaf) throws IOException;

    /** Like {@link #pages}, with their bounds; empty if the file has none that can be trusted. */
    List<Page> pagesWithBounds(Source source, int group, Field leaf) throws IOException;

    /**
     * Opens a reader.
     *
     * @param column a child of {@link #schema()}, from whose structs some fields, but never all, may have been removed
     * @param rows the rows to read, all in the group, and at least one
     */
    ColumnReader read(Source source, int group, Field column, RowRanges rows) throws IOException;

    /** Where the footer lies, and the rest of the metadata that {@link #dataRanges} reads for a group. */
    List<Range> metadataRanges(int group);

    /** The bytes that readers of these rows will fetch, as far as that can be known without them. */
    List<Range> dataRanges(Source source, int group, List<Field> columns, RowRanges rows) throws IOException;

    /** The Bloom filters and dictionaries that the writer left in the file. */
    NativeFilters filters();

    Details details();

    /** What the writer stored under a key in the footer. */
    default Optional<String> metadata(String key) {
        return Optional.empty();
    }

    /** Writes a file of the same rows in the same order. It may close the stream. */
    void copyWithFilters(Source source, Embedding embedding, OutputStream out) throws IOException;

    /** An estimate of the heap that this object holds, in bytes. */
    long weight();

    /**
     * Whether the offset indexes of these columns, or of all the leaves below them, say where their pages and rows
     * really lie. Another reader may be steered by them only then.
     */
    default boolean offsetIndexesAgree(Source source, int group, List<Field> columns) throws IOException {
        return false;
    }

    /** What walking the pages has shown, for the index to record; empty if the format needs no such walk. */
    default byte[] pageMap(Source source) throws IOException {
        return new byte[0];
    }

    /** Takes a recorded {@link #pageMap}, which saves walking the page headers. */
    default void usePageMap(byte[] pageMap) throws IOException {}

    /** Reads a whole group, and tells where its pages can be entered, for the index to record; empty if nowhere. */
    default byte[] seekPoints(Source source, int group) throws IOException {
        return new byte[0];
    }

    /** Whether recorded {@link #seekPoints} would mislead a reader of this group. */
    default boolean contradicts(Source source, int group, byte[] seekPoints) throws IOException {
        return false;
    }

    /** The same file for one query, whose readers ask for a group's recorded {@link #seekPoints} when those could help. */
    default DataFile withSeekPoints(IntFunction<byte[]> ofGroup) {
        return this;
    }

    /**
     * A run of rows.
     *
     * @param bytes the stored size, or 0 if unknown
     */
    record Page(long start, long end, long bytes, Bounds bounds) {}
}
