package dev.winnow.parquet;

import static dev.winnow.filter.SplitBlockFilter.BLOCK_BYTES;

import dev.winnow.filter.SplitBlockFilter;
import dev.winnow.spi.storage.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Where the bitset of a column chunk's Bloom filter lies. */
record StoredFilter(long offset, int bytes) {
    private static final int LONGEST_HEADER = 128;
    private static final int WORDS = BLOCK_BYTES / Integer.BYTES;

    /** One small read costs about as much as this many more bytes of a large one. */
    private static final int BYTES_PER_READ = 4096;

    private static final int MAX_BLOCK_READS = 32;

    static boolean isIn(ColumnMetaData chunk) {
        return chunk.bloom_filter_offset > 0;
    }

    /** Reads the filter's header. Null if it is damaged, or of a kind that is not known. */
    static @Nullable StoredFilter find(Source source, ColumnMetaData chunk) throws IOException {
        long start = chunk.bloom_filter_offset;
        if (start <= 0 || start >= source.size()) {
            return null;
        }
        byte[] window = source.read(start, Math.min(LONGEST_HEADER, source.size() - start));
        ByteArrayInputStream stream = new ByteArrayInputStream(window);
        BloomFilterHeader header;
        try {
            header = Util.readBloomFilterHeader(stream);
        } catch (IOException | RuntimeException damaged) {
            return null;
        }
        int headerLength = window.length - stream.available();
        long length = (long) headerLength + header.numBytes;
        boolean known =
                header.algorithm.isSetBLOCK() && header.hash.isSetXXHASH() && header.compression.isSetUNCOMPRESSED();
        boolean fits = header.numBytes > 0
                && header.numBytes % BLOCK_BYTES == 0
                && length <= source.size() - start
                && (!chunk.isSetBloom_filter_length() || chunk.bloom_filter_length == length);
        return known && fits ? new StoredFilter(start + headerLength, header.numBytes) : null;
    }

    /** Whether probing for this many hashes reads only their blocks, and not the whole bitset. */
    boolean readsBlocks(int hashes) {
        return hashes <= MAX_BLOCK_READS && (long) (hashes - 1) * BYTES_PER_READ < bytes;
    }

    /** False only if each hash is absent from a block that looks intact. */
    boolean mightContainAny(Source source, long[] hashes) throws IOException {
        return probe(source, hashes, true);
    }

    /** Whether all the bits of some hash are set. */
    boolean holdsAny(Source source, long[] hashes) throws IOException {
        return probe(source, hashes, false);
    }

    private boolean probe(Source source, long[] hashes, boolean damagePasses) throws IOException {
        ByteBuffer whole = readsBlocks(hashes.length) ? null : read(source);
        for (long hash : hashes) {
            int at = (int) SplitBlockFilter.blockOffset(hash, bytes);
            ByteBuffer block =
                    whole == null ? ByteBuffer.wrap(source.read(offset + at, BLOCK_BYTES)) : whole.position(at);
            if (SplitBlockFilter.blockMightContain(block, hash)
                    || (damagePasses && usedWords(block, block.position()) % WORDS != 0)) {
                return true;
            }
        }
        return false;
    }

    /** Whether inserting at least one key could have made these bits: each key sets a bit in all words of a block. */
    boolean isWellFormed(Source source) throws IOException {
        ByteBuffer whole = read(source);
        boolean used = false;
        for (int at = 0; at < bytes; at += BLOCK_BYTES) {
            int words = usedWords(whole, at);
            if (words % WORDS != 0) {
                return false;
            }
            used |= words > 0;
        }
        return used;
    }

    ByteBuffer read(Source source) throws IOException {
        return ByteBuffer.wrap(source.read(offset, bytes));
    }

    private static int usedWords(ByteBuffer bitset, int block) {
        int used = 0;
        for (int at = block; at < block + BLOCK_BYTES; at += Integer.BYTES) {
            used += bitset.getInt(at) == 0 ? 0 : 1;
        }
        return used;
    }
}
