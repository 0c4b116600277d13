package dev.winnow.sql.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.spi.data.Type;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * A column to order by. Spark sees it as a type that sorts as the column does, and hashes as Spark's own reading of it.
 * It only decides a row's place, and is never written.
 */
public record ClusterKey(List<String> names, DataType type) implements Serializable {
    private static final int MICRO_DIGITS = 6;
    private static final int NANO_DIGITS = 9;

    /** Spark hashes a timestamp's microseconds, but an order needs all its digits. */
    public static ClusterKey of(List<String> names, Type type, boolean hashed) {
        DataType seen = switch (type.kind()) {
            case BOOLEAN, DATE -> DataTypes.IntegerType;
            case INTEGER -> type.precision() <= 32 ? DataTypes.IntegerType : DataTypes.LongType;
            case UNSIGNED ->
                type.precision() < 32
                        ? DataTypes.IntegerType
                        : type.precision() == 32 ? DataTypes.LongType : new DecimalType(20, 0);
            case DECIMAL ->
                type.precision() <= DecimalType.MAX_PRECISION()
                        ? new DecimalType(type.precision(), type.scale())
                        : DataTypes.DoubleType;
            case FLOAT -> type.precision() <= 32 ? DataTypes.FloatType : DataTypes.DoubleType;
            case BINARY, UUID -> DataTypes.BinaryType;
            case TIME, TIMESTAMP, INSTANT ->
                hashed || type.scale() <= MICRO_DIGITS ? DataTypes.LongType : new DecimalType(28, 3);
            default -> DataTypes.StringType;
        };
        return new ClusterKey(List.copyOf(names), seen);
    }

    /** Null also for a value of a file whose type has no place in the table's order. */
    @Nullable
    Object toSpark(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (type.equals(DataTypes.StringType)) {
            return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
        }
        if (type.equals(DataTypes.BinaryType)) {
            return bytes(value);
        }
        Number number = number(value);
        if (number == null) {
            return null;
        }
        if (type instanceof DecimalType) {
            return number instanceof BigDecimal exact ? exact : BigDecimal.valueOf(number.longValue());
        }
        if (type.equals(DataTypes.IntegerType)) {
            return number.intValue();
        }
        if (type.equals(DataTypes.LongType)) {
            return number.longValue();
        }
        return type.equals(DataTypes.FloatType) ? (Object) number.floatValue() : (Object) number.doubleValue();
    }

    private static byte[] bytes(Object value) {
        if (value instanceof UUID id) {
            return ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        }
        return value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8);
    }

    private @Nullable Number number(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (value instanceof LocalDate day) {
            // Beside timestamps in other files, a day is its midnight.
            return type.equals(DataTypes.IntegerType) ? (Number) day.toEpochDay() : number(day.atStartOfDay());
        }
        if (value instanceof LocalDateTime time) {
            return number(time.toInstant(ZoneOffset.UTC));
        }
        if (value instanceof Instant time) {
            return micros(time.getEpochSecond(), time.getNano());
        }
        if (value instanceof LocalTime time) {
            return number(Duration.ofNanos(time.toNanoOfDay()));
        }
        if (value instanceof Duration time) {
            return micros(time.getSeconds(), time.getNano());
        }
        return value instanceof Number number ? number : null;
    }

    private Number micros(long seconds, int nanos) {
        if (type instanceof DecimalType) {
            return BigDecimal.valueOf(seconds)
                    .add(BigDecimal.valueOf(nanos, NANO_DIGITS))
                    .movePointRight(MICRO_DIGITS);
        }
        return seconds * 1_000_000 + nanos / 1_000;
    }
}
