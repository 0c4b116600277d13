package dev.winnow.data;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What is certain about one primitive field in some rows.
 *
 * @param min a {@linkplain Codes code} that no value is below, or null if unknown
 * @param max a code that no value is above, NaN apart, or null if unknown
 * @param mayHaveNulls false only if no row is null
 * @param mayHaveValues false only if every row is null
 * @param mayHaveNaN whether a NaN may hide outside the bounds
 */
public record Bounds(
        byte @Nullable [] min, byte @Nullable [] max, boolean mayHaveNulls, boolean mayHaveValues, boolean mayHaveNaN)
        implements Serializable {
    public static final Bounds UNKNOWN = new Bounds(null, null, true, true, true);
    public static final Bounds ONLY_NULLS = new Bounds(null, null, true, false, false);

    /** Of no rows at all. */
    public static final Bounds EMPTY = new Bounds(null, null, false, false, false);

    /** A day past the start of 1900, which allows for any time zone. */
    private static final long CALENDARS_AGREE_FROM_DAY =
            LocalDate.of(1900, 1, 2).toEpochDay();

    /** Bounds from a writer, less those that cannot be right or that depend on its calendar. */
    public static Bounds of(
            Type type, byte @Nullable [] min, byte @Nullable [] max, boolean mayHaveNulls, boolean mayHaveNaN) {
        if (min != null && max != null && Arrays.compareUnsigned(min, max) > 0) {
            return new Bounds(null, null, mayHaveNulls, true, mayHaveNaN);
        }
        return new Bounds(
                min == null || isAncient(type, min) ? null : min,
                max == null || isAncient(type, max) ? null : max,
                mayHaveNulls,
                true,
                mayHaveNaN);
    }

    /** These bounds, less those that another calendar would put elsewhere. */
    public Bounds withoutAncient(Type type) {
        return mayHaveValues ? of(type, min, max, mayHaveNulls, mayHaveNaN) : this;
    }

    /** What is certain of the rows of both. */
    public Bounds union(Bounds other) {
        boolean nulls = mayHaveNulls || other.mayHaveNulls;
        if (!mayHaveValues || !other.mayHaveValues) {
            Bounds values = mayHaveValues ? this : other;
            return new Bounds(values.min, values.max, nulls, values.mayHaveValues, values.mayHaveNaN);
        }
        byte[] lower =
                min == null || other.min == null ? null : Arrays.compareUnsigned(min, other.min) <= 0 ? min : other.min;
        byte[] upper =
                max == null || other.max == null ? null : Arrays.compareUnsigned(max, other.max) >= 0 ? max : other.max;
        return new Bounds(lower, upper, nulls, true, mayHaveNaN || other.mayHaveNaN);
    }

    /** Whether these bounds allow for every value that some exact ones describe. */
    public boolean allows(Bounds exact) {
        return (mayHaveNulls || !exact.mayHaveNulls)
                && (mayHaveValues || !exact.mayHaveValues)
                && (mayHaveNaN || !exact.mayHaveNaN)
                && (min == null || exact.min == null || Arrays.compareUnsigned(min, exact.min) <= 0)
                && (max == null || exact.max == null || Arrays.compareUnsigned(max, exact.max) >= 0);
    }

    /** Whether this is a date or timestamp before 1900, on whose stored number writers and readers disagree. */
    public static boolean isAncient(Type type, byte[] code) {
        if (type.kind() != Type.Kind.DATE && !type.isTimestamp()) {
            return false;
        }
        BigInteger limit = BigInteger.valueOf(CALENDARS_AGREE_FROM_DAY * (type.isTimestamp() ? 86_400 : 1))
                .multiply(BigInteger.TEN.pow(type.scale()));
        return Codes.toNumber(code, 0, code.length).compareTo(limit) < 0;
    }
}
