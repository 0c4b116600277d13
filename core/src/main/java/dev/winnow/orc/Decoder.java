package dev.winnow.orc;

import dev.winnow.format.ColumnReader;
import dev.winnow.spi.data.Vector;
import java.io.IOException;

/** Collects the values of one column for a batch. A column stores nothing for the rows in which its parent is null. */
interface Decoder {
    void skip(long count) throws IOException;

    /**
     * Adds the next values to the batch. They are at most {@link ColumnReader#BATCH_ROWS}, so that memory grows with
     * what the file really holds and not with a count that may be damaged.
     */
    void read(int count) throws IOException;

    /** Hands over the batch, and starts an empty one. */
    Vector take() throws IOException;

    /** The length to which an array grows when it must hold {@code needed} elements. */
    static int grown(int length, int needed) {
        return Math.max(needed, 2 * length);
    }
}
