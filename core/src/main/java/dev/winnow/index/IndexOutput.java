package dev.winnow.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.spi.storage.FileIdentity;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/** Writes the fields of a block, for {@link IndexInput} to read. */
final class IndexOutput {
    private ByteBuffer buffer = ByteBuffer.allocate(256);

    /** A number that is not negative, seven bits to a byte, lowest first. */
    IndexOutput number(long value) {
        reserve(10);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            buffer.put((byte) (rest | 0x80));
        }
        buffer.put((byte) rest);
        return this;
    }

    /** Eight bytes, big-endian. */
    IndexOutput fixed(long value) {
        reserve(Long.BYTES);
        buffer.putLong(value);
        return this;
    }

    IndexOutput bytes(byte[] value) {
        number(value.length).reserve(value.length);
        buffer.put(value);
        return this;
    }

    IndexOutput text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    IndexOutput extent(Extent extent) {
        return number(extent.offset()).number(extent.length());
    }

    IndexOutput identity(FileIdentity file) {
        return text(file.path())
                .number(file.size())
                .fixed(file.modified())
                .fixed(file.version())
                .fixed(file.fileId());
    }

    <T> IndexOutput list(Collection<T> items, Consumer<T> writer) {
        number(items.size());
        items.forEach(writer);
        return this;
    }

    IndexOutput append(IndexOutput other) {
        reserve(other.size());
        buffer.put(other.buffer.array(), 0, other.size());
        return this;
    }

    int size() {
        return buffer.position();
    }

    byte[] toBytes() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    private void reserve(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.max(2 * buffer.capacity(), size() + bytes))
                    .put(buffer.flip());
        }
    }
}
