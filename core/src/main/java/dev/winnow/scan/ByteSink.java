package dev.winnow.scan;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing buffer. Unlike the JDK's streams, it takes no lock for each byte. */
final class ByteSink {
    private ByteBuffer buffer = ByteBuffer.allocate(256);

    void putByte(int value) {
        room(1).put((byte) value);
    }

    void putInt(int value) {
        room(Integer.BYTES).putInt(value);
    }

    void putLong(long value) {
        room(Long.BYTES).putLong(value);
    }

    void put(byte[] bytes, int start, int length) {
        room(length).put(bytes, start, length);
    }

    int size() {
        return buffer.position();
    }

    boolean isAfter(byte[] other) {
        return Arrays.compareUnsigned(buffer.array(), 0, size(), other, 0, other.length) > 0;
    }

    void clear() {
        buffer.clear();
    }

    /** Hands over the bytes, and starts again. */
    byte[] take() {
        byte[] bytes = Arrays.copyOf(buffer.array(), size());
        clear();
        return bytes;
    }

    private ByteBuffer room(int more) {
        if (buffer.remaining() < more) {
            int needed = Math.addExact(size(), more);
            buffer = ByteBuffer.allocate(Math.max(needed, 2 * size())).put(buffer.flip());
        }
        return buffer;
    }
}
