package dev.winnow.lakes;

import dev.winnow.spi.data.Field;
import java.nio.ByteBuffer;
import java.util.List;

/** Something that deletes rows of a data file. Paths are those of the table's storage. */
public sealed interface Delete {
    /** A deletion vector in a file. The range includes its length and checksum. */
    record Stored(String path, long offset, int length) implements Delete {}

    /** A deletion vector that the log itself holds. */
    record Inline(ByteBuffer bitmap) implements Delete {}

    /** A file of pairs of a data file and a row number. */
    record Positions(String path) implements Delete {}

    /** A file of values. Each key is the fields from a column down to the one that is compared. */
    record Equal(String path, List<List<Field>> keys) implements Delete {}
}
