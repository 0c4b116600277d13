package dev.winnow.spark.scan;

import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * Reads a split's few matches with the core's readers, since Spark's take several times as long to get to one row. It
 * does so only for columns that Spark reads just as they are stored, so the values are the same.
 */
final class FewRows implements Serializable {
    private static final long serialVersionUID = 1;
    private static final JavaValues VALUES = new JavaValues(ZoneOffset.UTC);

    private final StructType stored;
    private final StructType partitions;
    private final boolean columnar;
    private final long limit;

    /** For each predicate of the plan, where its files have the scan's columns; empty if Spark must read them. */
    private final List<List<Integer>> positions;

    FewRows(FileSourceScanExec scan, long limit, List<List<Integer>> positions) {
        stored = scan.requiredSchema().asNullable();
        partitions = scan.relation().partitionSchema();
        columnar = scan.supportsColumnar();
        this.limit = limit;
        this.positions = positions;
    }

    /** Where the files of one schema have the scan's columns; empty unless all can be read here. */
    static List<Integer> positions(FileSourceScanExec scan, Columns columns, Field schema, Set<String> tested) {
        // A subclass such as Delta's may hide rows.
        if (!ScanFormat.isSparksOwn(scan.relation())) {
            return List.of();
        }
        List<Integer> positions = new ArrayList<>();
        try {
            for (Attribute attribute :
                    Scala.list(scan.output()).subList(0, scan.requiredSchema().size())) {
                ScanColumn column = columns.single(attribute).comparable();
                // Spark's own pushdown loses some NaNs and zeros, and the extension changes no result, even for the
                // better.
                if (!column.slack().isZero() || (column.isFloat() && tested.contains(attribute.name()))) {
                    return List.of();
                }
                positions.add(schema.children().indexOf(column.stored()));
            }
        } catch (NotUnderstood e) {
            return List.of();
        }
        return positions;
    }

    boolean knowsColumnsOf(FilePlan plan) {
        return limit > 0 && !positions.get(plan.predicate()).isEmpty();
    }

    /** The matches among some rows, with their values if those can be read here. */
    RowFinder.Found find(RowFinder finder, FilePlan plan, RowRanges within) {
        return knowsColumnsOf(plan)
                ? finder.find(plan, within, positions.get(plan.predicate()), limit)
                : new RowFinder.Found(finder.rows(plan, within), Optional.empty());
    }

    /** The same for rows that are known to match. */
    RowFinder.Found fetch(RowFinder finder, FilePlan plan, RowRanges matches) {
        return new RowFinder.Found(
                matches,
                knowsColumnsOf(plan) && matches.rowCount() <= limit
                        ? Optional.of(finder.fetch(plan, matches, positions.get(plan.predicate())))
                        : Optional.empty());
    }

    /** The rows as Spark's reader would give them, or null if it has to. */
    @Nullable
    Iterator<InternalRow> rowsOf(RowFinder.Found found, InternalRow partitionValues) {
        if (found.values().isEmpty()) {
            return null;
        }
        List<InternalRow> rows = new ArrayList<>();
        try {
            for (RowFinder.Batch batch : found.values().get()) {
                for (int slot = 0; slot < batch.size(); slot++) {
                    rows.add(row(batch, slot));
                }
            }
        } catch (NotUnderstood e) {
            return null;
        }
        if (columnar && !rows.isEmpty()) {
            return asBatch(rows, partitionValues);
        }
        rows.replaceAll(row -> new JoinedRow(row, partitionValues));
        return Scala.<InternalRow>seq(rows).iterator();
    }

    private InternalRow row(RowFinder.Batch batch, int slot) throws NotUnderstood {
        @Nullable Object[] values = new Object[stored.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(batch.vectors().get(i), slot, batch.columns().get(i), stored.fields()[i].dataType());
        }
        return new GenericInternalRow(values);
    }

    private static @Nullable Object value(Vector vector, int slot, Field field, DataType type) throws NotUnderstood {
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

    /** A columnar reader passes its batches off as rows. */
    @SuppressWarnings("unchecked")
    private Iterator<InternalRow> asBatch(List<InternalRow> rows, InternalRow partitionValues) {
        OnHeapColumnVector[] values = OnHeapColumnVector.allocateColumns(rows.size(), stored);
        RowToColumnConverter converter = new RowToColumnConverter(stored);
        rows.forEach(row -> converter.convert(row, values));
        ColumnVector[] vectors = Arrays.copyOf(values, values.length + partitions.size(), ColumnVector[].class);
        for (int i = 0; i < partitions.size(); i++) {
            ConstantColumnVector constant = new ConstantColumnVector(rows.size(), partitions.fields()[i].dataType());
            ColumnVectorUtils.populate(constant, partitionValues, i);
            vectors[values.length + i] = constant;
        }
        Iterator<?> batches =
                Scala.seq(List.of(new ColumnarBatch(vectors, rows.size()))).iterator();
        return (Iterator<InternalRow>) batches;
    }
}
