package dev.winnow.spi.source;

import org.jspecify.annotations.Nullable;

/**
 * What a table's log says of one column in one file.
 *
 * @param min a {@linkplain dev.winnow.spi.data.Codes code} in the column's declared type that no value is below, or null
 * @param max a code that no value is above, NaN apart, or null
 */
public record ValueRange(
        byte @Nullable [] min, byte @Nullable [] max, boolean mayHaveNulls, boolean mayHaveValues, boolean mayHaveNaN) {
    public static final ValueRange UNKNOWN = new ValueRange(null, null, true, true, true);
    public static final ValueRange ONLY_NULLS = new ValueRange(null, null, true, false, false);
}
