package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.data.Bounds;
import dev.winnow.format.ColumnReader;
import dev.winnow.format.DataFile;
import dev.winnow.format.Details;
import dev.winnow.format.Embedding;
import dev.winnow.format.NativeFilters;
import dev.winnow.format.UnfinishedFileException;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A Parquet file's footer, and the way to its pages. */
public final class ParquetDataFile implements DataFile {
    private static final int TAIL = 8;

    /** Thrift's objects take about this many times the bytes that they were parsed from. */
    private static final int HEAP_PER_FOOTER_BYTE = 10;

    private final FileMetaData footer;
    private final int footerLength;
    private final long size;
    private final ParquetSchema schema;
    private final LegacyCalendar calendar;
    private final Writer writer;
    private final long[] groupStarts;
    private final ParquetFilters filters;

    private final PageDirectory directory;
    private final IntFunction<GroupPoints> points;
    private final @Nullable String unknownEncoding;

    private ParquetDataFile(Thrift.Footer read, int footerLength, long size) throws IOException {
        this.size = size;
        footer = read.parsed();
        unknownEncoding = read.unknownEncoding();
        this.footerLength = footerLength;
        schema = new ParquetSchema(footer);
        calendar = LegacyCalendar.of(footer.key_value_metadata);
        writer = Writer.of(footer.created_by);
        // Sums the groups, since some writers leave the footer's own row count at 0.
        groupStarts = new long[footer.row_groups.size() + 1];
        for (int i = 0; i < footer.row_groups.size(); i++) {
            groupStarts[i + 1] = Math.addExact(groupStarts[i], checkedRows(footer.row_groups.get(i)));
        }
        directory = new PageDirectory(footer.row_groups.size() * schema.leaves().size());
        filters = new ParquetFilters(this);
        points = group -> GroupPoints.NONE;
    }

    /** Shares all that is known and cached of the file. */
    private ParquetDataFile(ParquetDataFile file, IntFunction<GroupPoints> points) {
        this.points = points;
        footer = file.footer;
        footerLength = file.footerLength;
        size = file.size;
        schema = file.schema;
        calendar = file.calendar;
        writer = file.writer;
        groupStarts = file.groupStarts;
        filters = file.filters;
        directory = file.directory;
        unknownEncoding = file.unknownEncoding;
    }

    public static DataFile open(Source source) throws IOException {
        byte[] tail = source.size() < TAIL ? new byte[TAIL] : source.read(source.size() - TAIL, TAIL);
        String magic = new String(tail, Integer.BYTES, Integer.BYTES, ISO_8859_1);
        if (magic.equals("PARE")) {
            throw new IOException("it is encrypted");
        }
        if (!magic.equals("PAR1")) {
            throw new UnfinishedFileException(
                    "it has no Parquet footer, so it is truncated or still being written", null);
        }
        int length = ByteBuffer.wrap(tail).order(LITTLE_ENDIAN).getInt();
        byte[] bytes = source.read(source.size() - TAIL - length, length);
        return new ParquetDataFile(Thrift.footer(bytes), length, source.size());
    }

    private long checkedRows(RowGroup group) throws IOException {
        if (group.num_rows == 0) {
            return 0;
        }
        if (group.num_rows < 0 || group.columns.size() != schema.leaves().size()) {
            throw new IOException("its footer is damaged");
        }
        for (ColumnChunk chunk : group.columns) {
            if (!chunk.isSetMeta_data() && chunk.isSetCrypto_metadata()) {
                throw new IOException("it is encrypted");
            }
            if (!chunk.isSetMeta_data() || (chunk.isSetFile_path() && !chunk.file_path.isEmpty())) {
                throw new IOException("it keeps its columns in other files");
            }
        }
        return group.num_rows;
    }

    @Override
    public Field schema() {
        return schema.root();
    }

    @Override
    public List<Field> storedLeaves() {
        return schema.storedLeaves(schema.root());
    }

    @Override
    public long[] groupStarts() {
        return groupStarts;
    }

    @Override
    public NativeFilters filters() {
        return filters;
    }

    @Override
    public Optional<String> metadata(String key) {
        return Stream.ofNullable(footer.key_value_metadata)
                .flatMap(List::stream)
                .filter(entry -> key.equals(entry.key) && entry.value != null)
                .map(entry -> entry.value)
                .findFirst();
    }

    @Override
    public Details details() {
        return new ParquetDetails(this, filters);
    }

    @Override
    public void copyWithFilters(Source source, Embedding embedding, OutputStream out) throws IOException {
        if (footer.isSetEncryption_algorithm()) {
            throw new IOException("it has encrypted columns, and its footer cannot be signed again without their key");
        }
        if (unknownEncoding != null) {
            throw new Thrift.Unsupported(unknownEncoding);
        }
        new ParquetFilterEmbedder(this, source, embedding, out).write(source.size() - TAIL - footerLength);
    }

    @Override
    public long weight() {
        long pages =
                groupStarts[groupStarts.length - 1] / 20_000 * schema.leaves().size();
        return (long) footerLength * HEAP_PER_FOOTER_BYTE + 20 * pages;
    }

    @Override
    public Bounds bounds(int group, Field field) {
        if (rows(group) == 0 || field.type().equals(Type.VARIANT)) {
            return Bounds.UNKNOWN;
        }
        Chunk chunk = chunk(group, schema.leaf(field));
        return chunk.isEncrypted() ? Bounds.UNKNOWN : statistics(chunk).ofChunk();
    }

    @Override
    public List<Page> pages(Source source, int group, Field field) throws IOException {
        PageLocations pages = directory.locationsWithRows(source, chunk(group, schema.leaf(field)));
        List<Page> list = new ArrayList<>();
        long[] firstRows = Objects.requireNonNull(pages.firstRows());
        for (int i = 0; i < pages.count(); i++) {
            long end = i + 1 < pages.count() ? firstRows[i + 1] : rows(group);
            list.add(new Page(
                    groupStarts[group] + firstRows[i], groupStarts[group] + end, pages.sizes()[i], Bounds.UNKNOWN));
        }
        return list;
    }

    @Override
    public List<Page> pagesWithBounds(Source source, int group, Field field) throws IOException {
        Chunk chunk = chunk(group, schema.leaf(field));
        TrustedStatistics statistics = statistics(chunk);
        ColumnIndex index =
                statistics.trustsPageIndex() && !field.type().equals(Type.VARIANT) ? columnIndex(source, chunk) : null;
        // The bounds are those of the pages that the offset index lists, so they fall with it.
        if (index == null || !directory.offsetIndexAgrees(source, chunk)) {
            return List.of();
        }
        List<Page> pages = pages(source, group, field);
        if (!TrustedStatistics.fits(index, pages.size())) {
            return List.of();
        }
        for (int i = 0; i < pages.size(); i++) {
            Page page = pages.get(i);
            Bounds bounds = statistics.ofPage(index, i, page.end() - page.start());
            pages.set(i, new Page(page.start(), page.end(), page.bytes(), bounds));
        }
        return pages;
    }

    /** Null if the chunk has none that can be parsed. */
    private static @Nullable ColumnIndex columnIndex(Source source, Chunk chunk) throws IOException {
        long offset = chunk.entry().column_index_offset;
        int length = chunk.entry().column_index_length;
        if (offset <= 0 || length <= 0 || length > source.size() - offset || chunk.isEncrypted()) {
            return null;
        }
        byte[] bytes = source.read(offset, length);
        try {
            return Util.readColumnIndex(new ByteArrayInputStream(bytes));
        } catch (IOException | RuntimeException damaged) {
            return null;
        }
    }

    @Override
    public boolean offsetIndexesAgree(Source source, int group, List<Field> columns) throws IOException {
        return !source.overlap(chunks(group, columns), chunk -> directory.offsetIndexAgrees(source, chunk))
                .contains(false);
    }

    @Override
    public ColumnReader read(Source source, int group, Field column, RowRanges rows) throws IOException {
        // Counting a list's rows decompresses its pages, which is wasted on a reader that jumps over none.
        boolean jumps = rows.size() > 1 || rows.start(0) > groupStarts[group];
        List<LeafReader> readers = new ArrayList<>();
        for (Field field : schema.storedLeaves(column)) {
            Chunk chunk = chunk(group, schema.leaf(field));
            PageLocations pages =
                    jumps ? directory.locationsWithRows(source, chunk) : directory.locations(source, chunk);
            readers.add(new LeafReader(
                    new ChunkPages(source, chunk, pages),
                    new ChunkPoints(source, chunk, pages, () -> points.apply(group)),
                    rows,
                    filters.decodedDictionary(source, chunk.number())));
        }
        return new Assembler(schema, calendar, column, readers);
    }

    @Override
    public List<Range> metadataRanges(int group) {
        List<Range> ranges = new ArrayList<>(ChunkRanges.pageIndexes(footer.row_groups.get(group)));
        ranges.add(new Range(size - TAIL - footerLength, TAIL + footerLength));
        return ranges;
    }

    @Override
    public List<Range> dataRanges(Source source, int group, List<Field> columns, RowRanges rows) throws IOException {
        return directory.ranges(source, chunks(group, columns), rows, () -> points.apply(group));
    }

    @Override
    public byte[] pageMap(Source source) throws IOException {
        List<Chunk> chunks = new ArrayList<>();
        for (int group = 0; group < footer.row_groups.size(); group++) {
            for (Leaf leaf : schema.leaves()) {
                if (rows(group) > 0) {
                    chunks.add(chunk(group, leaf));
                }
            }
        }
        return directory.write(source, chunks);
    }

    @Override
    public void usePageMap(byte[] pageMap) throws IOException {
        directory.read(pageMap);
    }

    @Override
    public byte[] seekPoints(Source source, int group) throws IOException {
        GroupPoints.Builder found = new GroupPoints.Builder();
        for (Leaf leaf : rows(group) == 0 ? List.<Leaf>of() : schema.leaves()) {
            Chunk chunk = chunk(group, leaf);
            if (PointRecorder.suits(chunk)) {
                source.expect(List.of(chunk.range()));
                new PointRecorder(source, chunk, new ChunkPages(source, chunk, directory.toRecord(source, chunk)))
                        .record(found);
            }
            found.endColumn();
        }
        return found.build();
    }

    @Override
    public boolean contradicts(Source source, int group, byte[] seekPoints) throws IOException {
        return GroupPoints.isKnown(seekPoints) && !Arrays.equals(seekPoints, seekPoints(source, group));
    }

    @Override
    public DataFile withSeekPoints(IntFunction<byte[]> ofGroup) {
        Map<Integer, GroupPoints> fetched = new ConcurrentHashMap<>(2);
        return new ParquetDataFile(
                this,
                group -> fetched.computeIfAbsent(
                        group,
                        unused -> new GroupPoints(
                                ofGroup.apply(group), schema.leaves().size())));
    }

    /** For reading the pages in turn. */
    ChunkPages chunkPages(Source source, int group, Leaf leaf) throws IOException {
        Chunk chunk = chunk(group, leaf);
        return new ChunkPages(source, chunk, directory.locations(source, chunk));
    }

    private TrustedStatistics statistics(Chunk chunk) {
        Leaf leaf = chunk.leaf();
        boolean ordered = footer.getColumn_ordersSize() == schema.leaves().size();
        return new TrustedStatistics(
                converter(leaf), writer, ordered ? footer.column_orders.get(leaf.column()) : null, chunk.stored());
    }

    Writer writer() {
        return writer;
    }

    FileMetaData footer() {
        return footer;
    }

    Leaf leaf(Field field) {
        return schema.leaf(field);
    }

    Converter converter(Leaf leaf) {
        return new Converter(leaf, calendar);
    }

    Chunk chunk(int group, Leaf leaf) {
        return new Chunk(
                writer,
                group * schema.leaves().size() + leaf.column(),
                leaf,
                footer.row_groups.get(group).columns.get(leaf.column()),
                groupStarts[group],
                rows(group));
    }

    private List<Chunk> chunks(int group, List<Field> columns) {
        return columns.stream()
                .flatMap(column -> schema.storedLeaves(column).stream())
                .map(schema::leaf)
                .distinct()
                .map(leaf -> chunk(group, leaf))
                .toList();
    }

    private long rows(int group) {
        return groupStarts[group + 1] - groupStarts[group];
    }
}
