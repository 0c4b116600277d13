package dev.winnow.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesReaderForFLBA;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesReaderForInteger;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesReaderForLong;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesReader;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Decodes the non-null values of one page. Plain and dictionary pages go in bulk; the rest go through parquet-java. */
interface ValueDecoder {
    void skip(int count);

    /** Appends values, for which there is room. */
    void read(Stored into, int count) throws IOException;

    /** For any encoding but the dictionary ones. The buffer is little-endian, and its position is at the values. */
    static ValueDecoder of(Leaf leaf, Encoding encoding, ByteBuffer page, int count) throws IOException {
        if (encoding == Encoding.PLAIN) {
            return new Plain(leaf, page);
        }
        ValuesReader reader = Library.reader(leaf, encoding);
        reader.initFromPage(count, ByteBufferInputStream.wrap(page.slice()));
        return new Library(leaf, reader);
    }

    final class Plain implements ValueDecoder {
        /** Fewer values than this are read sooner than a view for a bulk copy is made. */
        private static final int BULK = 16;

        private final Type physical;
        private final int width;
        private final ByteBuffer page;
        private int booleansRead;

        Plain(Leaf leaf, ByteBuffer page) {
            physical = leaf.physical();
            width = leaf.width();
            this.page = page;
        }

        @Override
        public void skip(int count) {
            if (physical == Type.BOOLEAN) {
                booleansRead += count;
            } else if (physical == Type.BYTE_ARRAY) {
                int at = page.position();
                for (int i = 0; i < count; i++) {
                    at += Integer.BYTES + page.getInt(at);
                }
                page.position(at);
            } else {
                page.position(page.position() + Math.multiplyExact(count, width));
            }
        }

        @Override
        public void read(Stored into, int count) {
            if (physical == Type.BYTE_ARRAY) {
                readByteArrays(into, count);
                return;
            }
            int at = page.position();
            if (into.binary) {
                byte[] run = copy(at, Math.multiplyExact(count, width));
                for (int i = 0; i < count; i++) {
                    into.add(run, i * width, width);
                }
            } else {
                readNumbers(into.numbers, into.size, count, at);
                into.size += count;
            }
            skip(count);
        }

        private void readNumbers(long[] numbers, int first, int count, int at) {
            if (width == Long.BYTES && count >= BULK) {
                page.asLongBuffer().get(numbers, first, count);
            } else if (width == Long.BYTES) {
                for (int i = 0; i < count; i++) {
                    numbers[first + i] = page.getLong(at + Long.BYTES * i);
                }
            } else if (width == Integer.BYTES) {
                for (int i = 0; i < count; i++) {
                    numbers[first + i] = page.getInt(at + Integer.BYTES * i);
                }
            } else {
                for (int i = 0, bit = booleansRead; i < count; i++, bit++) {
                    numbers[first + i] = page.get(at + (bit >>> 3)) >> (bit & 7) & 1;
                }
            }
        }

        private void readByteArrays(Stored into, int count) {
            int first = page.position();
            int at = first;
            int end = into.size + count;
            for (int i = into.size; i < end; i++) {
                int length = page.getInt(at);
                at = Objects.checkFromIndexSize(at + Integer.BYTES, length, page.limit());
                into.starts[i] = at - first;
                into.lengths[i] = length;
                at += length;
            }
            // A copy of a huge dictionary would double its memory, and so large a buffer is never lent again.
            boolean inPlace = at - first > Buffers.LARGEST;
            for (int i = into.size; inPlace && i < end; i++) {
                into.starts[i] += page.arrayOffset() + first;
            }
            Arrays.fill(into.buffers, into.size, end, inPlace ? page.array() : copy(first, at - first));
            into.size = end;
            page.position(at);
        }

        /** Values outlive their page, whose buffer is only borrowed. */
        private byte[] copy(int start, int length) {
            int from = page.arrayOffset() + Objects.checkFromIndexSize(start, length, page.limit());
            return Arrays.copyOfRange(page.array(), from, from + length);
        }
    }

    final class Dictionary implements ValueDecoder {
        private final ChunkDictionary entries;
        private final HybridDecoder ids;
        private int[] batch = {};

        Dictionary(ChunkDictionary entries, HybridDecoder ids) {
            this.entries = entries;
            this.ids = ids;
        }

        @Override
        public void skip(int count) {
            ids.skip(count);
        }

        @Override
        public void read(Stored into, int count) throws IOException {
            if (batch.length < count) {
                batch = new int[count];
            }
            ids.read(batch, count);
            entries.lookUp(batch, count, into);
        }
    }

    record Library(Leaf leaf, ValuesReader reader) implements ValueDecoder {
        static ValuesReader reader(Leaf leaf, Encoding encoding) throws IOException {
            return switch (encoding) {
                case RLE -> new RunLengthBitPackingHybridValuesReader(1);
                case DELTA_BINARY_PACKED -> new DeltaBinaryPackingValuesReader();
                case DELTA_LENGTH_BYTE_ARRAY -> new DeltaLengthByteArrayValuesReader();
                case DELTA_BYTE_ARRAY -> new DeltaByteArrayReader();
                case BYTE_STREAM_SPLIT ->
                    leaf.isBinary()
                            ? new ByteStreamSplitValuesReaderForFLBA(leaf.width())
                            : leaf.width() == Long.BYTES
                                    ? new ByteStreamSplitValuesReaderForLong()
                                    : new ByteStreamSplitValuesReaderForInteger();
                default -> throw new IOException("it uses the encoding " + encoding + ", which is not supported");
            };
        }

        @Override
        public void skip(int count) {
            reader.skip(count);
        }

        @Override
        public void read(Stored into, int count) {
            boolean isLong = leaf.width() == Long.BYTES;
            for (int i = 0; i < count; i++) {
                if (into.binary) {
                    byte[] value = reader.readBytes().getBytes();
                    into.add(value, 0, value.length);
                } else {
                    into.numbers[into.size++] = isLong ? reader.readLong() : reader.readInteger();
                }
            }
        }
    }
}
