package dev.winnow.orc;

import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A window onto one stream's bytes as they are stored. It fetches them when they are first needed. */
final class StoredBytes {
    /** More than a chunk of the usual size, and small enough for every stream of a wide table to hold. */
    private static final int MAX_READ_AHEAD = 384 * 1024;

    private final @Nullable Source source;
    private final long fileOffset;
    private final long length;
    private byte[] window;
    private long windowStart;
    private long windowEnd;
    private long horizon = Long.MAX_VALUE;

    StoredBytes(Source source, long fileOffset, long length) {
        this.source = source;
        this.fileOffset = fileOffset;
        this.length = length;
        window = new byte[0];
    }

    /** Bytes that are in memory already. */
    StoredBytes(byte[] all) {
        source = null;
        fileOffset = 0;
        length = all.length;
        window = all;
        windowEnd = length;
    }

    long length() {
        return length;
    }

    /** Says that bytes from this offset on will probably not be needed, so that they are not read ahead. */
    void setHorizon(long offset) {
        horizon = offset;
    }

    /** Where in the file the bytes from an offset up to the horizon lie. */
    Range upToHorizon(long offset) {
        return new Range(fileOffset + offset, Math.min(horizon, length) - offset);
    }

    /** The array that holds what was fetched. The next fetch may overwrite or replace it. */
    byte[] window() {
        return window;
    }

    /** The offset in the stream at which the window ends. */
    long windowEnd() {
        return windowEnd;
    }

    /** Brings bytes into the window, and returns where they start in it. */
    int fetch(long offset, int count) throws IOException {
        if (!holds(offset, count)) {
            requireInside(offset, count);
            long ahead = Math.min(MAX_READ_AHEAD, Math.min(horizon, length) - offset);
            int size = (int) Math.max(count, ahead);
            int kept = holds(offset, 1) ? (int) (windowEnd - offset) : 0;
            byte[] next = size <= window.length ? window : new byte[size];
            if (kept > 0) {
                System.arraycopy(window, (int) (offset - windowStart), next, 0, kept);
            }
            read(offset + kept, next, kept, size - kept);
            window = next;
            windowStart = offset;
            windowEnd = offset + size;
        }
        return (int) (offset - windowStart);
    }

    /** Copies a few bytes, and leaves the window as it is. */
    byte[] peek(long offset, int count) throws IOException {
        byte[] bytes = new byte[count];
        if (holds(offset, count)) {
            System.arraycopy(window, (int) (offset - windowStart), bytes, 0, count);
        } else {
            requireInside(offset, count);
            read(offset, bytes, 0, count);
        }
        return bytes;
    }

    private boolean holds(long offset, int count) {
        return offset >= windowStart && offset <= windowEnd - count;
    }

    private void requireInside(long offset, int count) throws IOException {
        if (offset < 0 || offset > length - count) {
            throw OrcStream.endsEarly();
        }
    }

    /** Never called for bytes in memory, whose window holds all that is inside the stream. */
    private void read(long offset, byte[] into, int at, int count) throws IOException {
        Objects.requireNonNull(source).read(fileOffset + offset, into, at, count);
    }
}
