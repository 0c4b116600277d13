package dev.winnow.spark.predicate;

import dev.winnow.ColumnPath;
import dev.winnow.spark.table.ReaderOptions;
import dev.winnow.spark.table.ScanFormat;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Type.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/** A stored field, and the type as which Spark reads it. It decides whether the two compare alike. */
public record ScanColumn(ReaderOptions reader, ColumnPath path, Field stored, DataType read) {
    /** Before 1900 a stored day or time depends on its calendar. Rebasing moves nothing into or past this year. */
    private static final long FIRST_SURE_DAY = LocalDate.of(1901, 1, 1).toEpochDay();

    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** More than any two time zones differ by. */
    private static final Duration ANY_ZONE = Duration.ofDays(2);

    ScanColumn then(ColumnPath.Step step, Field child, DataType childType) {
        return new ScanColumn(reader, path.then(step), child, childType);
    }

    static boolean isExactNumber(DataType type) {
        return bits(type) > 0 || type instanceof DecimalType;
    }

    /** Whether a join on this type matches just the values that are equal as they are stored. */
    public static boolean isPlain(DataType type) {
        return isExactNumber(type)
                || List.of(
                                DataTypes.StringType,
                                DataTypes.BinaryType,
                                DataTypes.DateType,
                                DataTypes.TimestampType,
                                DataTypes.TimestampNTZType)
                        .contains(type);
    }

    private static int bits(DataType type) {
        List<DataType> integers =
                List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);
        return integers.contains(type) ? Byte.SIZE * type.defaultSize() : 0;
    }

    /** Passes only if Spark reads every stored value as itself, or a timestamp within the {@link #slack}. */
    ScanColumn comparable() throws NotUnderstood {
        Type type = stored.type();
        boolean parquet = reader.format() == ScanFormat.PARQUET;
        boolean same = switch (type.kind()) {
            case BOOLEAN -> read.equals(DataTypes.BooleanType);
            // Spark stores a TIMESTAMP_NTZ in ORC as its microseconds.
            case INTEGER ->
                bits(read) >= type.precision()
                        || (!parquet && type.precision() == Long.SIZE && read.equals(DataTypes.TimestampNTZType));
            case UNSIGNED ->
                bits(read) == 2 * type.precision()
                        || (type.precision() == Long.SIZE && read.equals(DataTypes.createDecimalType(20, 0)));
            case DECIMAL ->
                read instanceof DecimalType decimal
                        && decimal.scale() == type.scale()
                        && decimal.precision() >= type.precision();
            // Only Parquet's reader is known to widen a float without changing its value.
            case FLOAT ->
                (type.precision() == Float.SIZE && read.equals(DataTypes.FloatType))
                        || (read.equals(DataTypes.DoubleType)
                                && type.precision() >= (parquet ? Float.SIZE : Double.SIZE));
            // A string type with a collation or a length does not equal the plain one.
            case STRING -> read.equals(DataTypes.StringType) || (parquet && read.equals(DataTypes.BinaryType));
            case BINARY -> read.equals(DataTypes.BinaryType) || (parquet && read.equals(DataTypes.StringType));
            case DATE -> read.equals(DataTypes.DateType);
            case TIMESTAMP, INSTANT ->
                type.hasLongCodes()
                        ? type.scale() <= 6
                                && (read.equals(DataTypes.TimestampType) || read.equals(DataTypes.TimestampNTZType))
                        : read.equals(DataTypes.TimestampType) && !reader.shiftsInt96();
            default -> false;
        };
        if (!same) {
            throw mismatch();
        }
        return this;
    }

    /** Passes only if the core's readers give the very rows and values that the engine's give. */
    public ScanColumn fetchable(boolean tested) throws NotUnderstood {
        // An engine's pushdown drops some NaNs and zeros of a tested column. Fetching would bring them back.
        if (!comparable().slack().isZero() || (isFloat() && tested)) {
            throw mismatch();
        }
        return this;
    }

    NotUnderstood mismatch() {
        return new NotUnderstood(
                "some files store it as " + stored.type() + ", and Spark may convert that to " + read.sql());
    }

    /** How far a value that Spark reads may lie from the stored one: ORC's reader applies each executor's time zone. */
    Duration slack() {
        return reader.format() == ScanFormat.ORC && stored.type().isTimestamp() ? ANY_ZONE : Duration.ZERO;
    }

    boolean isFloat() {
        return stored.type().kind() == Kind.FLOAT;
    }

    /** Like {@link #literal}, where nothing but the very value will do. */
    Object exactLiteral(Object value) throws NotUnderstood {
        if (!comparable().slack().isZero()) {
            throw mismatch();
        }
        return literal(value);
    }

    /** One of Catalyst's values as a literal that a {@link #comparable} column's stored values compare with. */
    Object literal(Object value) throws NotUnderstood {
        if (value instanceof UTF8String text) {
            // Its bytes, since they need not be valid UTF-8.
            return text.getBytes();
        }
        if (value instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal();
        }
        if (!(value instanceof Number number)) {
            return value;
        }
        if (isFloat()) {
            double wide = number.doubleValue();
            // The core would round it to the column's type, and Spark does not.
            if (stored.type().precision() == Float.SIZE && Double.compare((float) wide, wide) != 0) {
                throw new NotUnderstood("some files store it as FLOAT, which cannot hold " + wide);
            }
            return wide;
        }
        long whole = number.longValue();
        boolean date = stored.type().kind() == Kind.DATE;
        if (!date && !stored.type().isTimestamp()) {
            return whole;
        }
        requireSureCalendar(whole, date);
        return date ? LocalDate.ofEpochDay(whole) : Instant.EPOCH.plus(whole, ChronoUnit.MICROS);
    }

    /** The time is in days since 1970, or else in microseconds. */
    public static void requireSureCalendar(long time, boolean days) throws NotUnderstood {
        if (time < FIRST_SURE_DAY * (days ? 1 : MICROS_PER_DAY)) {
            throw new NotUnderstood("it has a date before 1901, which writers store in different calendars");
        }
    }
}
