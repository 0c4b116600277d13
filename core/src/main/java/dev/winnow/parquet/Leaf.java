package dev.winnow.parquet;

import dev.winnow.spi.data.Type;
import org.apache.parquet.format.SchemaElement;

/**
 * A primitive column of a file.
 *
 * @param column its position among a row group's chunks
 * @param topLevel whether it is a child of the root
 */
record Leaf(int column, SchemaElement element, Type type, int maxDefinition, int maxRepetition, boolean topLevel) {
    org.apache.parquet.format.Type physical() {
        return element.type;
    }

    /** Whether the stored values are byte strings rather than numbers. */
    boolean isBinary() {
        return switch (physical()) {
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> true;
            default -> false;
        };
    }

    /** Whether the stored values vary in length. */
    boolean isByteArray() {
        return physical() == org.apache.parquet.format.Type.BYTE_ARRAY;
    }

    /** The bytes of a stored value; 0 if that varies, or is less than one. */
    int width() {
        return switch (physical()) {
            case INT32, FLOAT -> 4;
            case INT64, DOUBLE -> 8;
            case INT96 -> 12;
            case FIXED_LEN_BYTE_ARRAY -> element.type_length;
            case BOOLEAN, BYTE_ARRAY -> 0;
        };
    }
}
