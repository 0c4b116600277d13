package dev.winnow.lakes;

import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.io.InputStream;

/** A file as the formats' libraries want it: a stream that can seek. It reads ahead, since a read may be a request. */
public final class SourceStream extends InputStream {
    private static final int READ_AHEAD = 1 << 20;

    private final Source source;
    private byte[] buffer = new byte[0];
    private long bufferStart;
    private long position;

    public SourceStream(Source source) {
        this.source = source;
    }

    public long position() {
        return position;
    }

    public void seek(long to) {
        position = to;
    }

    @Override
    public int read() throws IOException {
        return fill() ? buffer[(int) (position++ - bufferStart)] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0 || !fill()) {
            return length == 0 ? 0 : -1;
        }
        int from = (int) (position - bufferStart);
        int count = Math.min(length, buffer.length - from);
        System.arraycopy(buffer, from, into, offset, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        if (position >= source.size()) {
            return false;
        }
        if (position < bufferStart || position >= bufferStart + buffer.length) {
            buffer = source.read(position, Math.min(READ_AHEAD, source.size() - position));
            bufferStart = position;
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
