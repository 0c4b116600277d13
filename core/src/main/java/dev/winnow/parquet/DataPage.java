package dev.winnow.parquet;

import java.nio.ByteBuffer;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A decompressed page with its levels decoded.
 *
 * @param count its entries: values and nulls
 * @param repetitions null if the column is not repeated
 * @param definitions null if every entry is a value
 * @param values the encoded values, from the buffer's position on
 */
record DataPage(
        int count, int @Nullable [] repetitions, int @Nullable [] definitions, Encoding encoding, ByteBuffer values) {

    /** The rows that start in this page. */
    int rowCount() {
        return repetitions == null ? count : occurrences(repetitions, 0, count, 0);
    }

    int valueCount(int from, int to, int maxDefinition) {
        return definitions == null ? to - from : occurrences(definitions, from, to, maxDefinition);
    }

    static int occurrences(int[] levels, int from, int to, int level) {
        int found = 0;
        for (int i = from; i < to; i++) {
            found += levels[i] == level ? 1 : 0;
        }
        return found;
    }
}
