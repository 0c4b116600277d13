package dev.winnow.parquet;

import java.nio.ByteBuffer;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A decompressed page, or some whole rows of one, with its levels decoded.
 *
 * @param count its entries: values and nulls
 * @param repetitions null if the column is not repeated
 * @param definitions null if every entry is a value
 * @param values the encoded values, from the buffer's position on
 * @param idWidth the bits of a dictionary id in a part of a page; 0 where the values start with that, or are no ids
 */
record DataPage(
        int count,
        int @Nullable [] repetitions,
        int @Nullable [] definitions,
        Encoding encoding,
        ByteBuffer values,
        int idWidth) {

    /** The rows that start in this page. */
    int rowCount() {
        return rowCount(0, count);
    }

    int rowCount(int from, int to) {
        return repetitions == null ? to - from : occurrences(repetitions, from, to, 0);
    }

    /** Whether there is such an entry, and it belongs to the same row as the one before. */
    boolean continuesRow(int entry) {
        return repetitions != null && entry < count && repetitions[entry] != 0;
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
