package dev.winnow.parquet;

import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.UnreachableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Finds the seek points of one column chunk. It decompresses only the pages whose rows arithmetic cannot find. */
record PointRecorder(Source source, Chunk chunk, ChunkPages pages) {
    /** A smaller page is read as quickly whole. */
    private static final int SMALLEST_PAGE = 2 * Pieces.USUAL_BYTES;

    /** Holds the length of the definition levels, and one run of them. */
    private static final int LEVEL_PROBE = 16;

    /** Whether any of the chunk's pages could get points. */
    static boolean suits(Chunk chunk) {
        return !chunk.isEncrypted()
                && (chunk.leaf().isByteArray() || chunk.leaf().width() > 0)
                && chunk.stored().total_uncompressed_size >= smallestPage(chunk.stored().codec);
    }

    private static long smallestPage(CompressionCodec codec) {
        return switch (codec) {
            case UNCOMPRESSED, SNAPPY, GZIP, BROTLI -> SMALLEST_PAGE;
            case ZSTD -> Codecs.ZSTD_BLOCK + 1;
            case LZ4, LZ4_RAW, LZO -> Long.MAX_VALUE;
        };
    }

    void record(GroupPoints.Builder out) throws IOException {
        PageLocations locations = pages.locations();
        boolean hasDictionary = locations.count() > 0
                && pages.offsetOf(GroupPoints.DICTIONARY) < locations.offsets()[0];
        for (int page = hasDictionary ? GroupPoints.DICTIONARY : 0; page < locations.count(); page++) {
            try {
                PagePoints points = pointsOf(page);
                if (points != null) {
                    out.add(page, points.toBytes(chunk.leaf()));
                }
            } catch (UnreachableException e) {
                throw e;
            } catch (IOException | RuntimeException unreadable) {
                // Without points the page is read whole, and a query that needs it meets the fault itself.
            }
        }
        pages.release();
    }

    private @Nullable PagePoints pointsOf(int number) throws IOException {
        Leaf leaf = chunk.leaf();
        ChunkPages.Fetched fetched = pages.fetchUnchecked(number);
        PageHeader header = fetched.header();
        int headerBytes = fetched.body().position();
        Encoding encoding = encodingOf(header);
        boolean ids = ParquetFilters.isDictionary(encoding);
        Pieces pieces = (ids || encoding == Encoding.PLAIN)
                        && header.uncompressed_page_size >= smallestPage(chunk.stored().codec)
                ? cut(header, fetched.body())
                : null;
        int start = pieces == null || ids || leaf.isByteArray() ? -1 : startOfGaplessValues(number, fetched, pieces);
        if (pieces == null || start >= 0) {
            Buffers.giveBack(fetched.body().array());
            return pieces == null
                    ? null
                    : fitting(new PagePoints(
                            headerBytes,
                            0,
                            null,
                            Marks.ofEnds(ChunkPages.entryCount(header), start, leaf.width()),
                            pieces));
        }

        DataPage page = pages.decode(fetched);
        if (page.continuesRow(0)) {
            return null;
        }
        boolean gapless = page.repetitions() == null && page.definitions() == null;
        PagePoints.LevelRuns levels = gapless ? null : levelRuns(header, page, pieces.plainSize());
        int idWidth = ids ? Objects.checkIndex(page.values().get() - 1, Integer.SIZE) + 1 : 0;
        Marks marks = Marks.of(leaf, page, pieces.plainSize() - page.values().remaining(), idWidth);
        return fitting(new PagePoints(headerBytes, idWidth, levels, marks, pieces));
    }

    private static @Nullable PagePoints fitting(PagePoints points) {
        Marks marks = points.marks();
        return points.rowCount() > 0
                        && marks.offsets()[marks.last()] <= points.pieces().plainSize()
                ? points
                : null;
    }

    /** Null if the page's levels have the deprecated encoding, in which a reader cannot skip. */
    private @Nullable Encoding encodingOf(PageHeader header) {
        return switch (header.type) {
            case DICTIONARY_PAGE -> Encoding.PLAIN;
            case DATA_PAGE_V2 -> header.data_page_header_v2.encoding;
            case DATA_PAGE ->
                (chunk.leaf().maxRepetition() == 0 || header.data_page_header.repetition_level_encoding == Encoding.RLE)
                                && (chunk.leaf().maxDefinition() == 0
                                        || header.data_page_header.definition_level_encoding == Encoding.RLE)
                        ? header.data_page_header.encoding
                        : null;
            case INDEX_PAGE -> null;
        };
    }

    /** Null if the body cannot be entered in the middle, or fails its checksum. */
    private @Nullable Pieces cut(PageHeader header, ByteBuffer body) {
        boolean v2 = header.type == PageType.DATA_PAGE_V2;
        int levels = v2
                ? header.data_page_header_v2.repetition_levels_byte_length
                        + header.data_page_header_v2.definition_levels_byte_length
                : 0;
        ByteBuffer rest = body.duplicate().position(body.position() + Objects.checkIndex(levels, body.remaining()));
        int size = header.uncompressed_page_size - levels;
        Pieces.Builder builder = new Pieces.Builder();
        builder.addLiteral(levels, levels, 0);
        if (chunk.stored().codec == CompressionCodec.UNCOMPRESSED || !chunk.isCompressed(header)) {
            builder.addLiteral(rest.remaining(), rest.remaining(), 0);
        } else if (chunk.stored().codec != CompressionCodec.SNAPPY) {
            builder.add(rest.remaining(), size, Pieces.RESTART);
        } else if (!SnappyTags.cut(rest, size, builder)) {
            return null;
        }
        Pieces pieces = builder.build(body, header.isSetCrc());
        int[] checksums = pieces.checksums();
        // The pieces' checksums stand in for the page's only if they lead up to it.
        boolean intact = checksums == null || checksums[checksums.length - 1] == header.crc;
        return intact && pieces.plainSize() == header.uncompressed_page_size ? pieces : null;
    }

    /** Where the values start if the first bytes of the levels show that each row has one; else -1. */
    private int startOfGaplessValues(int number, ChunkPages.Fetched fetched, Pieces pieces) throws IOException {
        PageHeader header = fetched.header();
        Leaf leaf = chunk.leaf();
        boolean v2 = header.type == PageType.DATA_PAGE_V2;
        if (header.type == PageType.DICTIONARY_PAGE || (leaf.maxDefinition() == 0 && !v2)) {
            return 0;
        }
        if (leaf.maxRepetition() > 0 || (v2 && header.data_page_header_v2.repetition_levels_byte_length != 0)) {
            return -1;
        }
        long body = pages.offsetOf(number) + fetched.body().position();
        Pieces.Plain plain = pieces.read(source, body, chunk.stored().codec, 0, LEVEL_PROBE);
        ByteBuffer levels = plain.slice(0, LEVEL_PROBE);
        int length = v2 ? header.data_page_header_v2.definition_levels_byte_length : levels.getInt();
        int start = levels.position() + length;
        boolean gapless = leaf.maxDefinition() == 0
                || HybridDecoder.ofLevels(levels, leaf.maxDefinition())
                        .startsWithRun(leaf.maxDefinition(), ChunkPages.entryCount(header));
        Buffers.giveBack(plain.array());
        return gapless ? start : -1;
    }

    private PagePoints.LevelRuns levelRuns(PageHeader header, DataPage page, int plainSize) {
        int end = plainSize - page.values().remaining();
        if (header.type == PageType.DATA_PAGE_V2) {
            int repetitions = header.data_page_header_v2.repetition_levels_byte_length;
            return new PagePoints.LevelRuns(0, repetitions, repetitions, end);
        }
        if (page.repetitions() == null) {
            return new PagePoints.LevelRuns(0, 0, Integer.BYTES, end);
        }
        // In version 1 each kind has its length in front, and the levels share their buffer with the values.
        int repetitionEnd = Integer.BYTES + page.values().getInt(page.values().limit() - plainSize);
        return new PagePoints.LevelRuns(Integer.BYTES, repetitionEnd, repetitionEnd + Integer.BYTES, end);
    }
}
