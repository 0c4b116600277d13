package dev.winnow.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.SharedCache;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One segment's blocks in a shared cache. A segment's name is unique and its bytes never change, so no entry goes stale.
 *
 * <p>A value is the block and then the CRC32C of its key and the block. In format 1 a block's own checksum would
 * also pass under another block's key, which would hide rows.
 */
record SharedBlocks(SharedCache cache, FileIdentity segment) {
    /** The blocks that the cache has intact, by offset. */
    Map<Long, byte[]> get(List<Extent> blocks) {
        List<String> keys = blocks.stream().map(block -> key(block.offset())).toList();
        List<byte @Nullable []> values = cache.get(keys);
        Map<Long, byte[]> found = new HashMap<>();
        for (int i = 0; i < blocks.size(); i++) {
            byte[] value = values.get(i);
            int length = blocks.get(i).length();
            if (value != null
                    && value.length == length + Integer.BYTES
                    && ByteBuffer.wrap(value).getInt(length) == checksum(keys.get(i), value, length)) {
                found.put(blocks.get(i).offset(), Arrays.copyOf(value, length));
            }
        }
        return found;
    }

    void put(Map<Long, byte[]> blocksByOffset) {
        Map<String, byte[]> values = new HashMap<>();
        blocksByOffset.forEach((offset, block) -> values.put(
                key(offset),
                ByteBuffer.allocate(block.length + Integer.BYTES)
                        .put(block)
                        .putInt(checksum(key(offset), block, block.length))
                        .array()));
        if (!values.isEmpty()) {
            cache.put(values);
        }
    }

    private String key(long offset) {
        return "winnow:" + segment.path() + ":" + offset;
    }

    private static int checksum(String key, byte[] block, int length) {
        CRC32C crc = new CRC32C();
        crc.update(key.getBytes(UTF_8));
        crc.update(block, 0, length);
        return (int) crc.getValue();
    }
}
