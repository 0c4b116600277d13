package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.airlift.compress.lz4.Lz4Decompressor;
import java.nio.ByteBuffer;

/**
 * Unpacks the LZ4 frames that arrow-rs wrote until November 2022. Their blocks may copy from the blocks before them,
 * which neither aircompressor nor lz4-java allows. So each block is given those bytes as the start of its first literal.
 */
final class Lz4Frame {
    private static final int MAGIC = 0x184D2204;
    private static final int HAS_BLOCK_CHECKSUMS = 0x10;
    private static final int HAS_CONTENT_SIZE = 0x08;
    private static final int WINDOW = 64 << 10;

    /** A token's length of literals goes on in further bytes from this value. */
    private static final int LONG_LITERAL = 15;

    private Lz4Frame() {}

    static boolean isAt(ByteBuffer input) {
        return input.remaining() >= Integer.BYTES
                && input.slice().order(LITTLE_ENDIAN).getInt() == MAGIC;
    }

    /** Returns how many bytes it produced, which are at most {@code size}. */
    static int decompress(ByteBuffer input, byte[] output, int size) {
        ByteBuffer frame = input.slice().order(LITTLE_ENDIAN);
        int flags = frame.get(Integer.BYTES);
        // The magic number is followed by the flags, the block size, perhaps the content's size, and a checksum.
        frame.position(Integer.BYTES + 3 + ((flags & HAS_CONTENT_SIZE) == 0 ? 0 : Long.BYTES));
        int done = 0;
        for (int header = frame.getInt(); header != 0; header = frame.getInt()) {
            int length = header & Integer.MAX_VALUE;
            ByteBuffer block = frame.slice(frame.position(), length);
            frame.position(frame.position() + length + ((flags & HAS_BLOCK_CHECKSUMS) == 0 ? 0 : Integer.BYTES));
            boolean stored = header < 0;
            if (stored) {
                ByteBuffer.wrap(output, done, size - done).put(block);
                done += length;
            } else {
                int start = Math.max(0, done - WINDOW);
                ByteBuffer whole = withHistory(block, ByteBuffer.wrap(output, start, done - start));
                done = start
                        + new Lz4Decompressor()
                                .decompress(whole.array(), 0, whole.position(), output, start, size - start);
            }
        }
        return done;
    }

    private static ByteBuffer withHistory(ByteBuffer block, ByteBuffer history) {
        ByteBuffer whole = ByteBuffer.allocate(block.remaining() + history.remaining() + WINDOW / 0xFF + 2);
        int token = block.get() & 0xFF;
        int literals = token >>> 4;
        for (int part = literals == LONG_LITERAL ? 0xFF : 0; part == 0xFF; literals += part) {
            part = block.get() & 0xFF;
        }
        literals += history.remaining();
        whole.put((byte) (Math.min(literals, LONG_LITERAL) << 4 | (token & 0x0F)));
        for (int left = literals - LONG_LITERAL; left >= 0; left -= 0xFF) {
            whole.put((byte) Math.min(left, 0xFF));
        }
        return whole.put(history).put(block);
    }
}
