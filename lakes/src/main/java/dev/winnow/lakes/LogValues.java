package dev.winnow.lakes;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the values that logs hold into Winnow's. */
public final class LogValues {
    private LogValues() {}

    /** The code of a value. Dates, times and timestamps are numbers of their type's unit. */
    public static byte[] code(Type type, Object value) {
        if (value instanceof Boolean flag) {
            return Codes.ofLong(flag ? 1 : 0);
        } else if (value instanceof BigDecimal decimal) {
            return Codes.ofNumber(decimal.setScale(type.scale()).unscaledValue(), type.width());
        } else if (value instanceof Number number) {
            return type.kind() == Type.Kind.FLOAT
                    ? Codes.ofLong(Codes.ofDouble(number.doubleValue()))
                    : Codes.ofNumber(BigInteger.valueOf(number.longValue()), type.width());
        } else if (value instanceof UUID id) {
            return ByteBuffer.allocate(16)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return value instanceof byte[] bytes ? bytes : value.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** A vector of one value. */
    public static Vector constant(Type type, @Nullable Object value) {
        if (value == null) {
            boolean[] isNull = {true};
            return type.hasLongCodes()
                    ? new Vector.Longs(1, isNull, new long[1])
                    : new Vector.Bytes(
                            1, isNull, new byte[][] {new byte[type.width()]}, new int[1], new int[] {type.width()});
        }
        // A code has lost the sign of a zero.
        return type.kind() == Type.Kind.FLOAT
                ? new Vector.Longs(1, null, new long[] {Double.doubleToRawLongBits(((Number) value).doubleValue())})
                : Vector.ofCode(type, code(type, value));
    }

    /** The moment that a text spells: a timestamp, or the start of a day. Null if it spells none. */
    public static @Nullable Instant instant(String text, ZoneId zone) {
        LocalDate day = Spellings.date(text);
        Temporal time = day != null ? day.atStartOfDay() : Spellings.timestamp(text);
        return time instanceof LocalDateTime local ? local.atZone(zone).toInstant() : (Instant) time;
    }
}
