package dev.winnow.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayReader;
import org.apache.parquet.format.Encoding;

/**
 * Decodes the DELTA_BYTE_ARRAY pages of parquet-mr before 1.8, whose first value may share a prefix with the last value
 * of the page before. The page itself shows that, so the writer's name plays no part.
 */
final class CarriedPrefixes {
    private final Leaf leaf;
    private final ChunkPages earlier;
    private int nextPage;

    /** It has read the last value before {@link #nextPage}. */
    private DeltaByteArrayReader previous = new DeltaByteArrayReader();

    /** The pages must be its own, since fetching one ends the use of the one before. */
    CarriedPrefixes(Leaf leaf, ChunkPages earlier) {
        this.leaf = leaf;
        this.earlier = earlier;
    }

    /** Of a page that has values. */
    static boolean continues(DataPage page) throws IOException {
        if (page.encoding() != Encoding.DELTA_BYTE_ARRAY) {
            return false;
        }
        ByteBufferInputStream prefixLengths =
                ByteBufferInputStream.wrap(page.values().slice());
        // The first length follows the block size, the number of miniblocks and the number of values.
        for (int i = 0; i < 3; i++) {
            BytesUtils.readUnsignedVarInt(prefixLengths);
        }
        return BytesUtils.readUnsignedVarInt(prefixLengths) != 0;
    }

    /** Pages must be asked for in rising order. */
    ValueDecoder decoder(int number, DataPage page) throws IOException {
        for (; nextPage < number; nextPage++) {
            DataPage before = earlier.page(nextPage);
            int values = before.valueCount(0, before.count(), leaf.maxDefinition());
            if (before.encoding() == Encoding.DELTA_BYTE_ARRAY && values > 0) {
                previous = reader(before);
                previous.skip(values);
            }
        }
        earlier.release();
        return new ValueDecoder.Library(leaf, reader(page));
    }

    private DeltaByteArrayReader reader(DataPage page) throws IOException {
        // The last value outlives the page's buffer, which is only borrowed.
        ByteBuffer copy =
                ByteBuffer.allocate(page.values().remaining()).put(page.values().slice());
        DeltaByteArrayReader reader = new DeltaByteArrayReader();
        reader.initFromPage(page.count(), ByteBufferInputStream.wrap(copy.flip()));
        reader.setPreviousReader(previous);
        return reader;
    }
}
