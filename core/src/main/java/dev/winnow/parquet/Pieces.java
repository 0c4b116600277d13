package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * A page's body cut into pieces, so that some of its plain bytes can be had without the rest. The arrays of starts end
 * with the body's stored and plain size.
 *
 * @param checksums the CRC-32 of the body up to the end of each piece; null if the page has no checksum
 */
record Pieces(int[] storedStarts, int[] plainStarts, byte[] kinds, int @Nullable [] checksums) {
    static final int USUAL_BYTES = 8192;

    /** Decompression can start with this piece. */
    static final int RESTART = 1;

    /** The piece ends with its plain bytes as they are. */
    static final int LITERAL = 2;

    /** Beside the kind in its stored form: the piece has fewer than the usual plain bytes. */
    private static final int SHORT = 4;

    /** The plain bytes from {@code start} up to {@code end}, in a borrowed array. */
    record Plain(byte[] array, int start, int end) {
        ByteBuffer slice(int from, int to) {
            return ByteBuffer.wrap(array, from - start, to - from).order(LITTLE_ENDIAN);
        }
    }

    /**
     * The pieces that must be fetched for some plain bytes. Those from {@code restart} up to {@code decodedEnd} go
     * through the codec, and the others are literals.
     */
    private record Span(int first, int restart, int decodedEnd, int end) {}

    int plainSize() {
        return plainStarts[kinds.length];
    }

    int storedSize() {
        return storedStarts[kinds.length];
    }

    /** Where the bytes lie that {@link #read} fetches. */
    Range range(long body, int from, int to) {
        Span span = span(from, to);
        return new Range(body + storedStarts[span.first], storedStarts[span.end] - storedStarts[span.first]);
    }

    /** At least the plain bytes from {@code from} up to {@code to}, of the body at this offset in the file. */
    Plain read(Source source, long body, CompressionCodec codec, int from, int to) throws IOException {
        Span span = span(from, to);
        int base = storedStarts[span.first] - Varints.MAX_BYTES;
        int length = source.checkedLength(
                body + storedStarts[span.first], storedStarts[span.end] - storedStarts[span.first]);
        byte[] stored = Buffers.borrow(Varints.MAX_BYTES + length);
        source.read(body + storedStarts[span.first], stored, Varints.MAX_BYTES, length);
        check(span, stored, length);

        int start = plainStarts[span.first];
        byte[] plain = Buffers.borrow(plainStarts[span.end] - start);
        for (int piece = span.first; piece < span.end; piece++) {
            if (piece < span.restart || piece >= span.decodedEnd) {
                int size = plainStarts[piece + 1] - plainStarts[piece];
                System.arraycopy(
                        stored, storedStarts[piece + 1] - size - base, plain, plainStarts[piece] - start, size);
            }
        }
        if (span.restart < span.decodedEnd) {
            int tags = storedStarts[span.restart] - base;
            int tagsEnd = storedStarts[span.decodedEnd] - base;
            int into = plainStarts[span.restart];
            int size = plainStarts[span.decodedEnd] - into;
            if (codec == CompressionCodec.SNAPPY) {
                // With their length in front, the tags are a stream. The library refuses one that gives any other
                // length.
                int preamble = tags - Varints.length(size);
                Varints.write(size, ByteBuffer.wrap(stored, preamble, tags - preamble));
                Snappy.uncompress(stored, preamble, tagsEnd - preamble, plain, into - start);
            } else {
                ByteBuffer stream = ByteBuffer.wrap(stored, tags, tagsEnd - tags);
                Codecs.decompressStart(codec, stream, size, plain, into - start, Math.min(size, to - into));
            }
        }
        Buffers.giveBack(stored);
        return new Plain(plain, start, codec == CompressionCodec.SNAPPY ? plainStarts[span.end] : to);
    }

    private Span span(int from, int to) {
        Objects.checkFromToIndex(from, to, plainSize());
        int first = pieceOf(from);
        int end = pieceOf(Math.max(from, to - 1)) + 1;
        int decodedEnd = end;
        while (decodedEnd > first && is(decodedEnd - 1, LITERAL)) {
            decodedEnd--;
        }
        if (decodedEnd == first) {
            return new Span(first, end, end, end);
        }
        int restart = first;
        while (is(restart, LITERAL)) {
            restart++;
        }
        while (!is(restart, RESTART)) {
            restart--;
        }
        return new Span(Math.min(first, restart), restart, decodedEnd, end);
    }

    private int pieceOf(int plain) {
        return Marks.lastAtMost(plainStarts, kinds.length, plain);
    }

    private boolean is(int piece, int kind) {
        return (kinds[piece] & kind) != 0;
    }

    private void check(Span span, byte[] stored, int length) throws IOException {
        if (checksums == null) {
            return;
        }
        // A CRC-32 goes on from an earlier value if that is mixed into the first four bytes.
        int earlier = span.first == 0 ? 0 : checksums[span.first - 1];
        CRC32 crc = new CRC32();
        for (int i = 0; i < Integer.BYTES; i++) {
            crc.update(stored[Varints.MAX_BYTES + i] ^ (earlier >>> (Byte.SIZE * i)));
        }
        crc.update(stored, Varints.MAX_BYTES + Integer.BYTES, length - Integer.BYTES);
        if ((int) crc.getValue() != checksums[span.end - 1]) {
            throw new IOException("a part of a page fails its checksum");
        }
    }

    int maxBytes() {
        return (1 + 4 * kinds.length) * Varints.MAX_BYTES;
    }

    void write(ByteBuffer out) {
        Varints.write(kinds.length << 1 | (checksums == null ? 0 : 1), out);
        for (int i = 0; i < kinds.length; i++) {
            Varints.write(storedStarts[i + 1] - storedStarts[i], out);
            int excess = plainStarts[i + 1] - plainStarts[i] - USUAL_BYTES;
            Varints.write(
                    Math.multiplyExact(excess < 0 ? ~excess : excess, 8) | (excess < 0 ? SHORT : 0) | kinds[i], out);
            if (checksums != null) {
                out.putInt(checksums[i]);
            }
        }
    }

    static Pieces read(ByteBuffer in) {
        int header = Varints.read(in);
        int count = Objects.checkIndex(header >> 1, in.remaining());
        int[] stored = new int[count + 1];
        int[] plain = new int[count + 1];
        byte[] kinds = new byte[count];
        int[] checksums = (header & 1) == 0 ? null : new int[count];
        for (int i = 0; i < count; i++) {
            stored[i + 1] = Math.addExact(stored[i], Varints.read(in));
            int code = Varints.read(in);
            int excess = (code & SHORT) == 0 ? code >> 3 : ~Objects.checkIndex(code >> 3, USUAL_BYTES);
            plain[i + 1] = Math.addExact(plain[i], USUAL_BYTES + excess);
            kinds[i] = (byte) (code & (RESTART | LITERAL));
            if (checksums != null) {
                checksums[i] = in.getInt();
            }
        }
        return new Pieces(stored, plain, kinds, checksums);
    }

    /** Collects a body's pieces from its start. */
    static final class Builder {
        private int[] stored = new int[64];
        private int[] plain = new int[64];
        private byte[] kinds = new byte[64];
        private int count;

        void add(int storedBytes, int plainBytes, int kind) {
            if (count + 1 == stored.length) {
                stored = Arrays.copyOf(stored, 2 * count);
                plain = Arrays.copyOf(plain, 2 * count);
                kinds = Arrays.copyOf(kinds, 2 * count);
            }
            kinds[count] = (byte) kind;
            stored[count + 1] = stored[count] + storedBytes;
            plain[count + 1] = plain[count] + plainBytes;
            count++;
        }

        /** Stored bytes that end with their plain bytes. The kind is that of their first piece. */
        void addLiteral(int storedBytes, int plainBytes, int kind) {
            for (int done = 0, size; done < plainBytes; done += size) {
                size = plainBytes - done < 3 * USUAL_BYTES / 2 ? plainBytes - done : USUAL_BYTES;
                add(done == 0 ? storedBytes - plainBytes + size : size, size, done == 0 ? kind | LITERAL : LITERAL);
            }
        }

        /** The body is the buffer from its position on. */
        Pieces build(ByteBuffer body, boolean withChecksums) {
            int[] checksums = withChecksums ? new int[count] : null;
            CRC32 crc = new CRC32();
            for (int i = 0; checksums != null && i < count; i++) {
                crc.update(body.array(), body.arrayOffset() + body.position() + stored[i], stored[i + 1] - stored[i]);
                checksums[i] = (int) crc.getValue();
            }
            return new Pieces(
                    Arrays.copyOf(stored, count + 1),
                    Arrays.copyOf(plain, count + 1),
                    Arrays.copyOf(kinds, count),
                    checksums);
        }
    }
}
