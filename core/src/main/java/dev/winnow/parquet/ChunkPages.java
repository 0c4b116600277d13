package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.winnow.spi.storage.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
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
    private final ColumnMetaData chunk;
    private final PageLocations locations;
    private @Nullable Stored dictionary;

    /** The buffer that holds the latest data page. */
    private byte @Nullable [] borrowed;

    /** The dictionary's page, decompressed into a borrowed buffer, while single entries are picked from it. */
    private @Nullable Fetched dictionaryPage;

    private int latest;
    private @Nullable CarriedPrefixes carried;

    private record Fetched(PageHeader header, ByteBuffer body) {}

    ChunkPages(Source source, Leaf leaf, ColumnMetaData chunk, PageLocations locations, @Nullable Stored dictionary) {
        this.source = source;
        this.leaf = leaf;
        this.chunk = chunk;
        this.locations = locations;
        this.dictionary = dictionary;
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
        releasePage();
        latest = number;
        Fetched fetched = fetchData(number);
        PageHeader header = fetched.header;
        int count = PageLocations.valueCount(header);
        if (header.type == PageType.DATA_PAGE) {
            DataPageHeader v1 = header.data_page_header;
            ByteBuffer body = keep(decompress(fetched.body, header.uncompressed_page_size));
            int[] repetitions = levelsV1(body, v1.repetition_level_encoding, leaf.maxRepetition(), count, false);
            int[] definitions = levelsV1(body, v1.definition_level_encoding, leaf.maxDefinition(), count, true);
            return new DataPage(count, repetitions, definitions, v1.encoding, body);
        }
        DataPageHeaderV2 v2 = header.data_page_header_v2;
        ByteBuffer body = fetched.body;
        int[] repetitions = levels(body, v2.repetition_levels_byte_length, leaf.maxRepetition(), count, false);
        int[] definitions = levels(body, v2.definition_levels_byte_length, leaf.maxDefinition(), count, true);
        int size = header.uncompressed_page_size - v2.repetition_levels_byte_length - v2.definition_levels_byte_length;
        boolean compressed = !v2.isSetIs_compressed() || v2.is_compressed;
        return new DataPage(
                count, repetitions, definitions, v2.encoding, keep(compressed ? decompress(body, size) : body));
    }

    /** The repetition levels of a repeated column's page, with no more decoding than they need. */
    int[] repetitions(int number) throws IOException {
        Fetched fetched = fetchData(number);
        PageHeader header = fetched.header;
        int count = PageLocations.valueCount(header);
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
        Fetched fetched = fetch(locations.offsets()[number], locations.sizes()[number]);
        if (fetched.header.type != PageType.DATA_PAGE && fetched.header.type != PageType.DATA_PAGE_V2) {
            throw new IOException("a page header is damaged");
        }
        int count = PageLocations.valueCount(fetched.header);
        if (count < 0 || count > chunk.num_values) {
            throw new IOException("a page has more values than its column");
        }
        return fetched;
    }

    void release() {
        releasePage();
        if (dictionaryPage != null) {
            Buffers.giveBack(arrayOf(dictionaryPage.body));
            dictionaryPage = null;
        }
    }

    private void releasePage() {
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

    /** Of the latest page. With few values wanted, it finds each in the dictionary page and decodes no other entry. */
    ValueDecoder decoder(DataPage page, boolean fewValues) throws IOException {
        if (CarriedPrefixes.continues(page)) {
            if (carried == null) {
                carried = new CarriedPrefixes(leaf, new ChunkPages(source, leaf, chunk, locations, null));
            }
            return carried.decoder(latest, page);
        }
        if (page.encoding() != Encoding.RLE_DICTIONARY && page.encoding() != Encoding.PLAIN_DICTIONARY) {
            return ValueDecoder.of(leaf, page.encoding(), page.values(), page.count());
        }
        HybridDecoder ids = new HybridDecoder(page.values(), page.values().get());
        if (dictionary != null || !fewValues) {
            return new ValueDecoder.Dictionary(dictionary(), ids);
        }
        dictionaryPage = dictionaryPage == null ? fetchDictionary() : dictionaryPage;
        return new ValueDecoder.Picker(
                leaf, dictionaryPage.body, dictionaryPage.header.dictionary_page_header.num_values, ids);
    }

    Stored dictionary() throws IOException {
        if (dictionary == null) {
            Fetched fetched = fetchDictionary();
            int count = fetched.header.dictionary_page_header.num_values;
            dictionary = new Stored(leaf, count);
            new ValueDecoder.Plain(leaf, fetched.body).read(dictionary, count);
            Buffers.giveBack(arrayOf(fetched.body));
        }
        return dictionary;
    }

    private Fetched fetchDictionary() throws IOException {
        Fetched fetched = fetch(start(chunk), locations.offsets()[0] - start(chunk));
        ByteBuffer body = decompress(fetched.body, fetched.header.uncompressed_page_size);
        if (fetched.header.dictionary_page_header.num_values > 8L * body.remaining() + 1) {
            throw new IOException("a dictionary has more values than bytes");
        }
        return new Fetched(fetched.header, body);
    }

    private Fetched fetch(long offset, long size) throws IOException {
        int length = source.checkedLength(offset, size);
        byte[] bytes = Buffers.borrow(length);
        source.read(offset, bytes, 0, length);
        ByteArrayInputStream stream = new ByteArrayInputStream(bytes, 0, length);
        PageHeader header = Thrift.pageHeader(stream);
        int start = Objects.checkFromIndexSize(length - stream.available(), header.compressed_page_size, length);
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(bytes, start, header.compressed_page_size);
            if ((int) crc.getValue() != header.crc) {
                throw new IOException("a page fails its checksum");
            }
        }
        return new Fetched(
                header,
                ByteBuffer.wrap(bytes, start, header.compressed_page_size).order(LITTLE_ENDIAN));
    }

    private ByteBuffer decompress(ByteBuffer body, int size) throws IOException {
        if (chunk.codec == CompressionCodec.UNCOMPRESSED) {
            return body;
        }
        if (size > LARGE_PAGE && size > chunk.total_uncompressed_size) {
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
        HybridDecoder decoder = new HybridDecoder(bytes, Integer.SIZE - Integer.numberOfLeadingZeros(max));
        if (omitIfMax && (count == 0 || decoder.startsWithRun(max, count))) {
            return null;
        }
        int[] levels = new int[count];
        decoder.read(levels, count);
        return levels;
    }
}
