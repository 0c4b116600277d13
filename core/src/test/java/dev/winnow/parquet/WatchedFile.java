package dev.winnow.parquet;

import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A file in memory that notes where its reads start. */
record WatchedFile(byte[] bytes, Set<Long> starts) implements Source {
    WatchedFile(Path file) throws IOException {
        this(Files.readAllBytes(file), ConcurrentHashMap.newKeySet());
    }

    @Override
    public long size() {
        return bytes.length;
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) {
        System.arraycopy(bytes, Math.toIntExact(position), into, offset, length);
        starts.add(position);
    }

    @Override
    public void close() {}
}
