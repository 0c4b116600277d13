package dev.winnow.orc;

import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.apache.orc.OrcProto;
import org.jspecify.annotations.Nullable;

/** Decides what a writer's statistics prove. Whatever is in doubt is unknown. */
final class Statistics {
    /** Writer versions: each is the first without a fault. */
    private static final int MAXIMA_AND_STRINGS_FIXED = 1;

    private static final int DECIMAL_NULLS_FIXED = 4;
    private static final int TIMESTAMPS_IN_UTC = 6;
    private static final int SHORT_DECIMALS_FIXED = 7;

    /** Bounds are whole milliseconds, and writers and readers differ by a second on some times before 1970. */
    private static final long ROUNDING_MILLIS = 1001;

    /** The furthest that a zone lies from UTC. */
    private static final long ZONE_MILLIS = 18 * 3_600_000;

    /** Without an exponent, which could ask for any number of digits. */
    private static final Pattern PLAIN_DECIMAL = Pattern.compile("-?[0-9]{1,40}(\\.[0-9]{1,40})?");

    private final Tail tail;
    private final OrcSchema schema;

    /** Parsed on first use, since a lookup through the index needs none. */
    private volatile @Nullable List<OrcProto.StripeStatistics> stripes;

    /** The least and greatest code, each null if unknown. */
    private record Range(byte @Nullable [] min, byte @Nullable [] max) {
        static final Range UNKNOWN = new Range(null, null);

        static Range of(long min, long max) {
            return new Range(Codes.ofLong(min), Codes.ofLong(max));
        }
    }

    Statistics(Tail tail, OrcSchema schema) {
        this.tail = tail;
        this.schema = schema;
    }

    Bounds ofStripe(int stripe, Field leaf) {
        // The writer's zone is in the stripe's own footer, which has not been read.
        Bounds bounds = bounds(recorded(stripe, leaf), leaf, tail.stripe(stripe).getNumberOfRows(), false);
        if (tail.writerVersion() < MAXIMA_AND_STRINGS_FIXED) {
            // The first writer could miss a stride's maximum when it merged the strides.
            return new Bounds(bounds.min(), null, bounds.mayHaveNulls(), bounds.mayHaveValues(), bounds.mayHaveNaN());
        }
        return bounds;
    }

    Bounds ofStride(OrcProto.ColumnStatistics recorded, Field leaf, long rows, TimeZone writerZone) {
        return bounds(recorded, leaf, rows, writerZone.hasSameRules(TimeZone.getTimeZone("UTC")));
    }

    /** The size of a column in a stripe, or 0 if the writer did not record it. */
    long storedBytes(int stripe, Field leaf) {
        return recorded(stripe, leaf).getBytesOnDisk();
    }

    OrcProto.ColumnStatistics recorded(int stripe, Field leaf) {
        List<OrcProto.StripeStatistics> all = stripes;
        if (all == null) {
            try {
                all = tail.parseStripeStatistics();
            } catch (IOException damaged) {
                // The rows can be read without them.
                all = List.of();
            }
            stripes = all;
        }
        boolean fits = all.size() == tail.stripeCount()
                && all.get(stripe).getColStatsCount() == tail.types().size();
        return fits ? all.get(stripe).getColStats(leaf.ordinal()) : OrcProto.ColumnStatistics.getDefaultInstance();
    }

    private Bounds bounds(OrcProto.ColumnStatistics recorded, Field leaf, long rows, boolean writtenInUtc) {
        int column = leaf.ordinal();
        Type type = leaf.type();
        boolean oldDecimal = type.kind() == Type.Kind.DECIMAL
                && (tail.writerVersion() < DECIMAL_NULLS_FIXED || schema.isUndeclaredDecimal(column));
        if (oldDecimal || !recorded.hasNumberOfValues()) {
            return Bounds.UNKNOWN;
        }
        if (recorded.getNumberOfValues() == 0) {
            // Without the null flag, this could be the blank that Java's writer leaves when it builds no row index.
            return recorded.getHasNull() ? Bounds.ONLY_NULLS : Bounds.UNKNOWN;
        }
        // The flag says nothing of the rows in which a parent is null, but those are missing from the count.
        boolean noNulls = recorded.hasHasNull()
                && !recorded.getHasNull()
                && recorded.getNumberOfValues() == rows
                && !schema.isRepeated(column);
        Range range = switch (schema.kind(column)) {
            case BOOLEAN -> booleans(recorded);
            case BYTE, SHORT, INT, LONG -> integers(recorded.getIntStatistics(), type);
            case FLOAT, DOUBLE -> floats(recorded.getDoubleStatistics(), type);
            case DECIMAL -> decimals(recorded.getDecimalStatistics(), type);
            case STRING, VARCHAR, CHAR -> strings(recorded.getStringStatistics(), type);
            case DATE -> dates(recorded.getDateStatistics());
            case TIMESTAMP -> timestamps(recorded.getTimestampStatistics(), writtenInUtc);
            case TIMESTAMP_INSTANT -> timestamps(recorded.getTimestampStatistics(), true);
            default -> Range.UNKNOWN;
        };
        boolean mayHaveNaN = type.kind() == Type.Kind.FLOAT && !provesNoNaN(recorded.getDoubleStatistics());
        return Bounds.of(type, range.min(), range.max(), !noNulls, mayHaveNaN);
    }

    /** The format does not say what a bucket counts. Java's writer counts the true values. */
    private Range booleans(OrcProto.ColumnStatistics recorded) {
        if (!tail.isFromJava() || recorded.getBucketStatistics().getCountCount() != 1) {
            return Range.UNKNOWN;
        }
        long trues = recorded.getBucketStatistics().getCount(0);
        return Range.of(trues == recorded.getNumberOfValues() ? 1 : 0, trues == 0 ? 0 : 1);
    }

    private static Range integers(OrcProto.IntegerStatistics recorded, Type type) {
        // A bound outside the type was taken before the value was narrowed, or from a byte without its sign.
        long largest = Long.MAX_VALUE >> (Long.SIZE - type.precision());
        boolean usable = recorded.hasMinimum()
                && recorded.hasMaximum()
                && recorded.getMinimum() >= ~largest
                && recorded.getMaximum() <= largest;
        return usable ? Range.of(recorded.getMinimum(), recorded.getMaximum()) : Range.UNKNOWN;
    }

    private static boolean provesNoNaN(OrcProto.DoubleStatistics recorded) {
        return recorded.hasSum() && !Double.isNaN(recorded.getSum());
    }

    private Range floats(OrcProto.DoubleStatistics recorded, Type type) {
        double min = recorded.getMinimum();
        double max = recorded.getMaximum();
        // A NaN can hide other values from the bounds. Presto and Trino keep no sum, but no bounds either after a NaN.
        boolean sound = provesNoNaN(recorded) || (!recorded.hasSum() && tail.isFromPrestoOrTrino());
        if (!sound || !recorded.hasMinimum() || !recorded.hasMaximum() || !(min <= max)) {
            return Range.UNKNOWN;
        }
        // A writer may take bounds before it rounds to float. Rounding keeps the order.
        return type.precision() == Float.SIZE
                ? Range.of(Codes.ofDouble((float) min), Codes.ofDouble((float) max))
                : Range.of(Codes.ofDouble(min), Codes.ofDouble(max));
    }

    private Range decimals(OrcProto.DecimalStatistics recorded, Type type) {
        boolean keptAsLongs = tail.isFromJava() && type.hasLongCodes();
        if (keptAsLongs && tail.writerVersion() == SHORT_DECIMALS_FIXED - 1) {
            return Range.UNKNOWN;
        }
        // Such bounds drop the digits beyond the column's scale, while the values are rounded.
        int slack = keptAsLongs ? 1 : 0;
        return new Range(
                decimal(recorded.getMinimum(), type, RoundingMode.FLOOR, -slack),
                decimal(recorded.getMaximum(), type, RoundingMode.CEILING, slack));
    }

    private static byte @Nullable [] decimal(String text, Type type, RoundingMode outwards, int slack) {
        if (!PLAIN_DECIMAL.matcher(text).matches()) {
            return null;
        }
        BigInteger bound = new BigDecimal(text)
                .setScale(type.scale(), outwards)
                .unscaledValue()
                .add(BigInteger.valueOf(slack));
        return Codes.fits(bound, type.width()) ? Codes.ofNumber(bound, type.width()) : null;
    }

    private Range strings(OrcProto.StringStatistics recorded, Type type) {
        if (tail.writerVersion() < MAXIMA_AND_STRINGS_FIXED) {
            return Range.UNKNOWN;
        }
        byte[] min = StringBounds.min(recorded, type.kind() == Type.Kind.CHAR);
        byte[] max = StringBounds.max(recorded);
        // ORC C++ compares strings only up to a NUL byte, so what follows one in a bound says nothing.
        return tail.isFromCpp()
                ? new Range(StringBounds.minUpToNul(min), StringBounds.maxUpToNul(max))
                : new Range(min, max);
    }

    /** The calendars differ only on days that {@link Bounds#of} drops. */
    private static Range dates(OrcProto.DateStatistics recorded) {
        return recorded.hasMinimum() && recorded.hasMaximum()
                ? Range.of(recorded.getMinimum(), recorded.getMaximum())
                : Range.UNKNOWN;
    }

    private Range timestamps(OrcProto.TimestampStatistics recorded, boolean writtenInUtc) {
        if (tail.writerVersion() < TIMESTAMPS_IN_UTC || !recorded.hasMinimumUtc() || !recorded.hasMaximumUtc()) {
            return Range.UNKNOWN;
        }
        // Whether a writer shifts the bounds to its wall clock depends on how it was called, which the file omits.
        long slack = ROUNDING_MILLIS + (writtenInUtc ? 0 : ZONE_MILLIS);
        return new Range(timestamp(recorded.getMinimumUtc(), -slack), timestamp(recorded.getMaximumUtc(), slack));
    }

    private static byte[] timestamp(long millis, long slackMillis) {
        byte[] code = new byte[Type.wideTimestamp(false).width()];
        Codes.putTimestamp(millis / 1000, (millis % 1000 + slackMillis) * 1_000_000, code, 0);
        return code;
    }
}
