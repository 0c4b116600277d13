package dev.winnow.spi.data;

import dev.winnow.WinnowException;

/** Keeps timestamps whole on their way from orc-core's reader to its writer. */
public final class CopiedTimestamps {
    private CopiedTimestamps() {}

    /** The milliseconds to write for a time that orc-core has read. */
    public static long millis(long read, int nanos, boolean fromTrino) {
        // It reads Trino's a second late, if they are before 1970 and less than a millisecond past a second.
        long millis = fromTrino && read < 0 && nanos >= 1_000 && nanos < 1_000_000 ? read - 1_000 : read;
        if (millis < 0 && millis > -1_000 && nanos >= 1_000_000) {
            throw new WinnowException("A timestamp lies within the last second of 1969, which ORC's writer would move"
                    + " into 1970. Index the table where it is, or round that value first.");
        }
        return millis;
    }
}
