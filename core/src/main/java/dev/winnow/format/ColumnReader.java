package dev.winnow.format;

import dev.winnow.spi.data.Vector;
import java.io.Closeable;
import java.io.IOException;

/** Decodes chosen rows of one column, in order. One thread at a time may use it. */
public interface ColumnReader extends Closeable {
    /** The most rows that one call asks for. */
    int BATCH_ROWS = 4096;

    /** The next {@code count} of the chosen rows. The vector stays valid after later calls and after closing. */
    Vector next(int count) throws IOException;

    /** Releases codecs and buffers, but not the file. */
    @Override
    default void close() throws IOException {}
}
