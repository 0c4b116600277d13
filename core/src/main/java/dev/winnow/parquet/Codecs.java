package dev.winnow.parquet;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Decompresses pages. */
final class Codecs {
    /** Zstandard gives its output in blocks of this size. */
    static final int ZSTD_BLOCK = 128 * 1024;

    private static final int STREAM_BUFFER = 64 * 1024;

    private Codecs() {}

    /** Fills exactly {@code size} bytes of the output, from the input's position to its limit. */
    static void decompress(CompressionCodec codec, ByteBuffer input, byte[] output, int size) throws IOException {
        byte[] bytes = input.array();
        int start = input.arrayOffset() + input.position();
        int length = input.remaining();
        long produced = switch (codec) {
            case UNCOMPRESSED -> throw new IllegalArgumentException("nothing to decompress");
            case SNAPPY ->
                // The native code trusts the stream's own length, so that is checked first.
                Snappy.uncompressedLength(bytes, start, length) == size
                        ? Snappy.uncompress(bytes, start, length, output, 0)
                        : -1;
            case ZSTD -> Zstd.decompressByteArray(output, 0, size, bytes, start, length);
            case GZIP ->
                fill(
                        new GZIPInputStream(new ByteArrayInputStream(bytes, start, length), STREAM_BUFFER),
                        output,
                        0,
                        size);
            case BROTLI -> fill(new BrotliInputStream(new ByteArrayInputStream(bytes, start, length)), output, 0, size);
            case LZ4_RAW -> new Lz4Decompressor().decompress(bytes, start, length, output, 0, size);
            case LZO -> hadoopFrames(new LzoDecompressor(), input.slice(), output, size);
            case LZ4 -> lz4(input, output, size);
        };
        if (produced != size) {
            throw new IOException("a page is not as long as its header says");
        }
    }

    /** Gives at least the first {@code wanted} of a stream's {@code size} bytes, at an offset that leaves room for all. */
    static void decompressStart(
            CompressionCodec codec, ByteBuffer input, int size, byte[] output, int offset, int wanted)
            throws IOException {
        byte[] bytes = input.array();
        int start = input.arrayOffset() + input.position();
        InputStream stored = new ByteArrayInputStream(bytes, start, input.remaining());
        long produced = switch (codec) {
            // Streaming copies each block once more, so it must leave some out to pay.
            case ZSTD ->
                (wanted + ZSTD_BLOCK - 1L) / ZSTD_BLOCK * ZSTD_BLOCK > 0.85 * size
                        ? Zstd.decompressByteArray(output, offset, size, bytes, start, input.remaining())
                        : fill(
                                new ZstdInputStreamNoFinalizer(stored, RecyclingBufferPool.INSTANCE),
                                output,
                                offset,
                                wanted);
            case GZIP -> fill(new GZIPInputStream(stored, STREAM_BUFFER), output, offset, wanted);
            case BROTLI -> fill(new BrotliInputStream(stored), output, offset, wanted);
            default -> throw new IOException("a page of " + codec + " cannot be read in part");
        };
        if (produced < wanted) {
            throw new IOException("a page is not as long as its header says");
        }
    }

    private static int fill(InputStream stream, byte[] output, int offset, int size) throws IOException {
        try (stream) {
            return stream.readNBytes(output, offset, size);
        }
    }

    /** Writers used this one codec id for Hadoop's framing, LZ4's own and bare blocks; only trying tells which. */
    private static int lz4(ByteBuffer input, byte[] output, int size) {
        try {
            return hadoopFrames(new Lz4Decompressor(), input.slice(), output, size);
        } catch (RuntimeException notFramed) {
            if (Lz4Frame.isAt(input)) {
                return Lz4Frame.decompress(input, output, size);
            }
            return new Lz4Decompressor()
                    .decompress(
                            input.array(), input.arrayOffset() + input.position(), input.remaining(), output, 0, size);
        }
    }

    /** Each frame is its plain length, then blocks that each have their compressed length; all big-endian. */
    private static int hadoopFrames(Decompressor blocks, ByteBuffer frames, byte[] output, int size) {
        int done = 0;
        while (done < size) {
            int end = done + frames.getInt();
            Objects.checkFromToIndex(done, end, size);
            while (done < end) {
                int length = frames.getInt();
                int start = frames.arrayOffset() + frames.position();
                frames.position(frames.position() + length);
                done += blocks.decompress(frames.array(), start, length, output, done, end - done);
            }
        }
        return done;
    }
}
