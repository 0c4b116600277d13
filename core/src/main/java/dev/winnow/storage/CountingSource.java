package dev.winnow.storage;

import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Adds up the bytes that are read. */
public record CountingSource(Source source, LongAdder bytes) implements Source {
    @Override
    public long size() {
        return source.size();
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) throws IOException {
        source.read(position, into, offset, length);
        bytes.add(length);
    }

    @Override
    public int width() {
        return source.width();
    }

    @Override
    public void expect(List<Range> ranges) {
        source.expect(ranges);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
