package dev.winnow.format;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A file's own Bloom filters and dictionaries. Both methods take rows of one group and leave those that may hold a
 * sought value. They return null if there is nothing to ask, it cannot be trusted, or reading the rows is cheaper.
 * Neither reads a data page. Thread-safe.
 */
public interface NativeFilters {
    /** Writers cut longer strings in their statistics, so such a minimum may not be a value of the column. */
    int LONGEST_WHOLE_MINIMUM = 59;

    /** Reading this much is never slower than setting up a scan. */
    int FREE_BYTES = 64 << 10;

    @Nullable
    RowRanges byBloomFilter(Source source, int group, Field leaf, ProbeValues probeValues, RowRanges rows)
            throws IOException;

    default @Nullable RowRanges byDictionary(
            Source source, int group, Field leaf, ProbeValues probeValues, RowRanges rows) throws IOException {
        return null;
    }
}
