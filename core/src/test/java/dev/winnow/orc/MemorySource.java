package dev.winnow.orc;

import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** A file in memory that counts what is read from it. */
final class MemorySource implements Source {
    private final byte[] bytes;
    private final AtomicLong bytesRead = new AtomicLong();

    MemorySource(byte[] bytes) {
        this.bytes = bytes;
    }

    MemorySource(Path file) throws IOException {
        this(Files.readAllBytes(file));
    }

    /** The bytes read since the last call. */
    long takeBytesRead() {
        return bytesRead.getAndSet(0);
    }

    @Override
    public long size() {
        return bytes.length;
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) {
        System.arraycopy(bytes, Math.toIntExact(position), into, offset, length);
        bytesRead.addAndGet(length);
    }

    @Override
    public void close() {}
}
