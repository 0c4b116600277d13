package dev.winnow.spark.read;

import dev.winnow.spark.predicate.NotUnderstood;
import dev.winnow.spark.predicate.ScanColumn;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What the core's readers have fetched, in Spark's own forms. */
final class CatalystValues {
    private static final JavaValues VALUES = new JavaValues(ZoneOffset.UTC);

    private CatalystValues() {}

    /** Only for a column that is {@link ScanColumn#fetchable}. */
    static @Nullable Object of(RowFinder.Batch batch, int column, int slot, DataType type) throws NotUnderstood {
        Vector vector = batch.vectors().get(column);
        Field field = batch.columns().get(column);
        if (!vector.isNull(slot) && field.type().isTextOrBinary()) {
            // By its bytes, since they need not be valid UTF-8.
            byte[] bytes = ((Vector.Bytes) vector).copy(slot);
            return type.equals(DataTypes.BinaryType) ? bytes : UTF8String.fromBytes(bytes);
        }
        Object value = VALUES.get(vector, slot, field, field);
        if (value instanceof BigDecimal number && type instanceof DecimalType decimal) {
            return Decimal.apply(number, decimal.precision(), decimal.scale());
        }
        if (value instanceof LocalDate date) {
            ScanColumn.requireSureCalendar(date.toEpochDay(), true);
            return (int) date.toEpochDay();
        }
        Object time = value instanceof LocalDateTime wallClock ? wallClock.toInstant(ZoneOffset.UTC) : value;
        if (time instanceof Instant instant) {
            long micros = DateTimeUtils.instantToMicros(instant);
            ScanColumn.requireSureCalendar(micros, false);
            return micros;
        }
        return value instanceof Number number ? number(number, type) : value;
    }

    private static Object number(Number number, DataType type) {
        return switch (type.typeName()) {
            case "byte" -> number.byteValue();
            case "short" -> number.shortValue();
            case "integer" -> number.intValue();
            case "float" -> number.floatValue();
            case "double" -> number.doubleValue();
            default -> number.longValue();
        };
    }

    static ColumnVector[] vectors(List<InternalRow> rows, StructType schema) {
        OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(rows.size(), schema);
        RowToColumnConverter converter = new RowToColumnConverter(schema);
        rows.forEach(row -> converter.convert(row, vectors));
        return vectors;
    }
}
