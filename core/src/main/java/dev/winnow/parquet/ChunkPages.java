package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.winnow.spi.storage.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Fetches, checks and decompresses single pages of one column chunk. */
final class ChunkPages {
    /** A larger page must be backed by the footer, so that one damaged header cannot exhaust the heap. */
    private static final int LARGE_PAGE = 64 << 20;

    private final Source source;
    private final Leaf leaf;
    private final Chunk described;
    private final ColumnMetaData chunk;
    private final PageLocations locations;

    /** The buffer that holds the latest data page. */
    private byte @Nullable [] borrowed;

    private int latest;
    private @Nullable CarriedPrefixes carried;

    /** The body lies behind the header in a borrowed array. */
    record Fetched(PageHeader header, ByteBuffer body) {}

    ChunkPages(Source source, Chunk described, PageLocations locations) {
        this.source = source;
        this.described = described;
        leaf = described.leaf();
        chunk = described.stored();
        this.locations = locations;
    }

    /** Where a chunk's first page lies. Some writers give 0 for a page that the chunk lacks. */
    static long start(ColumnMetaData chunk) {
        long dictionary = chunk.dictionary_page_offset;
        boolean first = dictionary > 0 && (dictionary < chunk.data_page_offset || chunk.data_page_offset == 0);
        return first ? dictionary : chunk.data_page_offset;
    }

    PageLocations locations() {
        return locations;
    }

    /** The page's values can be decoded until the next call of this or of {@link #release}. */
    DataPage page(int number) throws IOException {
        latest = number;
        release();
        return decode(fetchData(number));
    }

    /** Takes the page's buffer over. A dictionary is given as a page of plain values. */
    DataPage decode(Fetched fetched) throws IOException {
        release();
        PageHeader header = fetched.header;
        if (header.type == PageType.DICTIONARY_PAGE) {
            DataPage entries = decodeDictionary(fetched);
            keep(entries.values());
            return entries;
        }
        int count = checkedCount(header);
        if (header.type == PageType.DATA_PAGE) {
            DataPageHeader v1 = header.data_page_header;
            ByteBuffer body = keep(decompress(fetched.body, header.uncompressed_page_size));
            int[] repetitions = levelsV1(body, v1.repetition_level_encoding, leaf.maxRepetition(), count, false);
            int[] definitions = levelsV1(body, v1.definition_level_encoding, leaf.maxDefinition(), count, true);
            return new DataPage(count, repetitions, definitions, v1.encoding, body, 0);
        }
        DataPageHeaderV2 v2 = header.data_page_header_v2;
        ByteBuffer body = fetched.body;
        int[] repetitions = levels(body, v2.repetition_levels_byte_length, leaf.maxRepetition(), count, false);
        int[] definitions = levels(body, v2.definition_levels_byte_length, leaf.maxDefinition(), count, true);
        int size = header.uncompressed_page_size - v2.repetition_levels_byte_length - v2.definition_levels_byte_length;

        return new DataPage(
                count,
                repetitions,
                definitions,
                v2.encoding,
                keep(described.isCompressed(header) ? decompress(body, size) : body),
                0);
    }

    /** The values and nulls of a data page, or the entries of a dictionary. */
    static int entryCount(PageHeader header) {
        return header.type == PageType.DICTIONARY_PAGE
                ? header.dictionary_page_header.num_values
                : PageLocations.valueCount(header);
    }

    /** Of a data page, or of {@link GroupPoints#DICTIONARY}. */
    long offsetOf(int number) {
        return number == GroupPoints.DICTIONARY ? start(chunk) : locations.offsets()[number];
    }

    /** The repetition levels of a repeated column's page, with no more decoding than they need. */
    int[] repetitions(int number) throws IOException {
        Fetched fetched = fetchData(number);
        PageHeader header = fetched.header;
        int count = checkedCount(header);
        boolean v1 = header.type == PageType.DATA_PAGE;
        ByteBuffer body = v1 ? decompress(fetched.body, header.uncompressed_page_size) : fetched.body;
        int max = leaf.maxRepetition();
        int[] levels = v1
                ? levelsV1(body, header.data_page_header.repetition_level_encoding, max, count, false)
                : levels(body, header.data_page_header_v2.repetition_levels_byte_length, max, count, false);
        Buffers.giveBack(arrayOf(body));
        return Objects.requireNonNull(levels);
    }

    private Fetched fetchData(int number) throws IOException {
        Fetched fetched = fetch(number);
        if (fetched.header.type != PageType.DATA_PAGE && fetched.header.type != PageType.DATA_PAGE_V2) {
            throw new IOException("a page header is damaged");
        }
        return fetched;
    }

    private int checkedCount(PageHeader header) throws IOException {
        int count = PageLocations.valueCount(header);
        if (count < 0 || count > chunk.num_values) {
            throw new IOException("a page has more values than its column");
        }
        return count;
    }

    void release() {
        if (borrowed != null) {
            Buffers.giveBack(borrowed);
            borrowed = null;
        }
    }

    private ByteBuffer keep(ByteBuffer body) {
        borrowed = arrayOf(body);
        return body;
    }

    /** Every buffer here wraps a borrowed array from its start. */
    private static byte[] arrayOf(ByteBuffer body) {
        if (body.arrayOffset() != 0) {
            throw new IllegalArgumentException("a slice");
        }
        return body.array();
    }

    /** For the latest page, or a part of any. */
    ValueDecoder decoder(DataPage page, Supplier<ChunkDictionary> dictionary) throws IOException {
        if (ParquetFilters.isDictionary(page.encoding())) {
            int width = page.idWidth() > 0 ? page.idWidth() : page.values().get();
            return new ValueDecoder.Dictionary(dictionary.get(), new HybridDecoder(page.values(), width));
        }
        if (!CarriedPrefixes.continues(page)) {
            return ValueDecoder.of(leaf, page.encoding(), page.values(), page.count());
        }
        if (carried == null) {
            carried = new CarriedPrefixes(leaf, new ChunkPages(source, described, locations));
        }
        return carried.decoder(latest, page);
    }

    Stored dictionary() throws IOException {
        DataPage page = dictionaryPage();
        Stored dictionary = new Stored(leaf, page.count());
        new ValueDecoder.Plain(leaf, page.values()).read(dictionary, page.count());
        Buffers.giveBack(arrayOf(page.values()));
        return dictionary;
    }

    /** The caller gives the buffer back. */
    DataPage dictionaryPage() throws IOException {
        return decodeDictionary(fetch(GroupPoints.DICTIONARY));
    }

    private DataPage decodeDictionary(Fetched fetched) throws IOException {
        ByteBuffer body = decompress(fetched.body, fetched.header.uncompressed_page_size);
        int count = fetched.header.dictionary_page_header.num_values;
        if (count > 8L * body.remaining() + 1) {
            throw new IOException("a dictionary has more values than bytes");
        }
        return new DataPage(count, null, null, Encoding.PLAIN, body, 0);
    }

    private Fetched fetch(int number) throws IOException {
        Fetched fetched = fetchUnchecked(number);
        if (fetched.header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(fetched.body.duplicate());
            if ((int) crc.getValue() != fetched.header.crc) {
                throw new IOException("a page fails its checksum");
            }
        }
        return fetched;
    }

    /** Leaves the checksum to the caller. */
    Fetched fetchUnchecked(int number) throws IOException {
        long offset = offsetOf(number);
        int length = source.checkedLength(
                offset,
                number == GroupPoints.DICTIONARY
                        ? locations.offsets()[0] - offset
                        : locations.sizes()[number]);
        byte[] bytes = Buffers.borrow(length + SnappyTags.SLACK);
        source.read(offset, bytes, 0, length);
        ByteArrayInputStream stream = new ByteArrayInputStream(bytes, 0, length);
        PageHeader header = Thrift.pageHeader(stream);
        int start = Objects.checkFromIndexSize(length - stream.available(), header.compressed_page_size, length);
        return new Fetched(
                header,
                ByteBuffer.wrap(bytes, start, header.compressed_page_size).order(LITTLE_ENDIAN));
    }

    static boolean isPlausible(int plainSize, ColumnMetaData chunk) {
        return plainSize <= LARGE_PAGE || plainSize <= chunk.total_uncompressed_size;
    }

    private ByteBuffer decompress(ByteBuffer body, int size) throws IOException {
        if (chunk.codec == CompressionCodec.UNCOMPRESSED) {
            return body;
        }
        if (!isPlausible(size, chunk)) {
            throw new IOException("a page is larger than its column");
        }
        byte[] plain = Buffers.borrow(size);
        if (size > 0) {
            Codecs.decompress(chunk.codec, body, plain, size);
        }
        Buffers.giveBack(arrayOf(body));
        return ByteBuffer.wrap(plain, 0, size).order(LITTLE_ENDIAN);
    }

    private static int @Nullable [] levelsV1(ByteBuffer body, Encoding encoding, int max, int count, boolean omitIfMax)
            throws IOException {
        if (max == 0) {
            return null;
        }
        if (encoding != Encoding.BIT_PACKED) {
            return levels(body, body.getInt(), max, count, omitIfMax);
        }
        ByteBufferInputStream stream = ByteBufferInputStream.wrap(body.slice());
        ByteBitPackingValuesReader reader = new ByteBitPackingValuesReader(max, Packer.BIG_ENDIAN);
        reader.initFromPage(count, stream);
        body.position(body.position() + (int) stream.position());
        int[] levels = new int[count];
        for (int i = 0; i < count; i++) {
            levels[i] = reader.readInteger();
        }
        return levels;
    }

    private static int @Nullable [] levels(ByteBuffer body, int length, int max, int count, boolean omitIfMax)
            throws IOException {
        ByteBuffer bytes = body.slice(body.position(), length).order(LITTLE_ENDIAN);
        body.position(body.position() + length);
        if (max == 0) {
            return null;
        }
        HybridDecoder decoder = HybridDecoder.ofLevels(bytes, max);
        if (omitIfMax && (count == 0 || decoder.startsWithRun(max, count))) {
            return null;
        }
        int[] levels = new int[count];
        decoder.read(levels, count);
        return levels;
    }
}
