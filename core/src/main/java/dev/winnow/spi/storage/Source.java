package dev.winnow.spi.storage;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;

/** An open file. Several threads may read it at once. */
public interface Source extends Paced, Closeable {
    /** Reads that are about to be made. */
    @FunctionalInterface
    interface Reads {
        List<Range> ranges() throws IOException;
    }

    long size();

    /** Reads exactly {@code length} bytes, or fails. */
    void read(long position, byte[] into, int offset, int length) throws IOException;

    default byte[] read(long position, long length) throws IOException {
        byte[] bytes = new byte[checkedLength(position, length)];
        read(position, bytes, 0, bytes.length);
        return bytes;
    }

    /** Announces reads, and returns at once. Only a hint: reads need not keep to it, and it never fails. */
    default void expect(List<Range> ranges) {}

    /** The same, but works the ranges out only if announcing them pays. */
    default void prefetch(Reads reads) throws IOException {
        if (prefetches()) {
            expect(reads.ranges());
        }
    }

    /** The length of a range that lies within the file, so that a damaged one never causes a huge allocation. */
    default int checkedLength(long position, long length) throws EOFException {
        if (position < 0 || length < 0 || length > Integer.MAX_VALUE - 8 || position > size() - length) {
            throw new EOFException("it refers to bytes past its end");
        }
        return (int) length;
    }
}
