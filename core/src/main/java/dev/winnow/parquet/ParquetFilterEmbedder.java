package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.winnow.format.ColumnReader;
import dev.winnow.format.Embedding;
import dev.winnow.spi.storage.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;

/**
 * Copies a Parquet file and adds Bloom filters. Every page keeps its bytes and its offset, so the page indexes stay
 * right. They and the filters that are kept move up behind the pages, which leaves out the filters that are replaced.
 */
final class ParquetFilterEmbedder {
    private final ParquetDataFile file;
    private final Source source;
    private final Embedding embedding;
    private final OutputStream out;
    private final FileMetaData footer;
    private long position;

    ParquetFilterEmbedder(ParquetDataFile file, Source source, Embedding embedding, OutputStream out) {
        this.file = file;
        this.source = source;
        this.embedding = embedding;
        this.out = out;
        footer = file.footer().deepCopy();
    }

    void write(long footerStart) throws IOException {
        List<ColumnChunk> chunks = footer.row_groups.stream()
                .flatMap(group -> group.columns.stream())
                .filter(ColumnChunk::isSetMeta_data)
                .toList();
        long pagesEnd = pagesEnd(chunks, footerStart);
        embedding.copy(source, pagesEnd, out);
        position = pagesEnd;
        for (int group = 0; group < footer.row_groups.size(); group++) {
            writeFilters(group, pagesEnd);
        }
        for (ColumnChunk chunk : chunks) {
            if (chunk.column_index_offset >= pagesEnd) {
                chunk.setColumn_index_offset(append(source.read(chunk.column_index_offset, chunk.column_index_length)));
            }
        }
        for (ColumnChunk chunk : chunks) {
            if (chunk.offset_index_offset >= pagesEnd) {
                chunk.setOffset_index_offset(append(source.read(chunk.offset_index_offset, chunk.offset_index_length)));
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, bytes);
        append(bytes.toByteArray());
        append(ByteBuffer.allocate(Integer.BYTES)
                .order(LITTLE_ENDIAN)
                .putInt(bytes.size())
                .array());
        append("PAR1".getBytes(US_ASCII));
    }

    /** Where the first index or filter behind all pages starts. Old writers understate a chunk's size. */
    private static long pagesEnd(List<ColumnChunk> chunks, long footerStart) {
        long stated = chunks.stream()
                .mapToLong(chunk -> ChunkPages.start(chunk.meta_data) + chunk.meta_data.total_compressed_size)
                .max()
                .orElse(footerStart);
        return chunks.stream()
                .flatMapToLong(chunk -> LongStream.of(
                        chunk.column_index_offset, chunk.offset_index_offset, chunk.meta_data.bloom_filter_offset))
                .filter(offset -> offset >= stated)
                .reduce(footerStart, Math::min);
    }

    private void writeFilters(int group, long pagesEnd) throws IOException {
        RowGroup rows = footer.row_groups.get(group);
        Map<Integer, Leaf> wanted = new HashMap<>();
        embedding.leaves().stream().map(file::leaf).forEach(leaf -> wanted.put(leaf.column(), leaf));
        for (int column = 0; column < rows.columns.size(); column++) {
            ColumnMetaData chunk = rows.columns.get(column).meta_data;
            Leaf leaf = wanted.get(column);
            if (leaf != null && rows.num_rows > 0) {
                writeFilter(
                        chunk,
                        hashes(group, leaf, chunk).toFilter(embedding.fpp()).toBitset());
            } else if (chunk != null && chunk.bloom_filter_offset >= pagesEnd) {
                StoredFilter kept = StoredFilter.find(source, chunk);
                chunk.unsetBloom_filter_length();
                chunk.setBloom_filter_offset(0).unsetBloom_filter_offset();
                if (kept != null) {
                    writeFilter(chunk, kept.read(source).array());
                }
            }
        }
        embedding.progress().accept(rows.num_rows);
    }

    private DistinctHashes hashes(int group, Leaf leaf, ColumnMetaData chunk) throws IOException {
        ChunkPages pages = file.chunkPages(source, group, leaf);
        ParquetFilterHasher hasher = new ParquetFilterHasher(leaf);
        DistinctHashes hashes = new DistinctHashes();
        if (ParquetFilters.isAllInDictionary(chunk) && pages.locations().offsets()[0] > ChunkPages.start(chunk)) {
            hasher.hash(pages.dictionary(), hashes);
            return hashes;
        }
        ChunkDictionary dictionary = new ChunkDictionary(leaf, pages);
        for (int number = 0; number < pages.locations().count(); number++) {
            DataPage page = pages.page(number);
            int left = page.valueCount(0, page.count(), leaf.maxDefinition());
            ValueDecoder decoder = left == 0 ? null : pages.decoder(page, () -> dictionary);
            while (decoder != null && left > 0) {
                int count = Math.min(left, ColumnReader.BATCH_ROWS);
                Stored values = new Stored(leaf, count);
                decoder.read(values, count);
                hasher.hash(values, hashes);
                left -= count;
            }
            embedding.progress().accept(0);
        }
        return hashes;
    }

    private void writeFilter(ColumnMetaData chunk, byte[] bitset) throws IOException {
        ByteArrayOutputStream header = new ByteArrayOutputStream();
        Util.writeBloomFilterHeader(
                new BloomFilterHeader(
                        bitset.length,
                        BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
                        BloomFilterHash.XXHASH(new XxHash()),
                        BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
                header);
        chunk.setBloom_filter_offset(append(header.toByteArray()));
        chunk.setBloom_filter_length(header.size() + bitset.length);
        append(bitset);
    }

    /** Returns where the bytes start. */
    private long append(byte[] bytes) throws IOException {
        out.write(bytes);
        position += bytes.length;
        return position - bytes.length;
    }
}
