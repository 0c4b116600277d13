package dev.winnow.spark.read;

import dev.winnow.spark.predicate.Columns;
import dev.winnow.spark.predicate.NotUnderstood;
import dev.winnow.spark.predicate.ScanColumn;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * Reads a split's few matches with the core's readers, since Spark's take several times as long to get to one row. It
 * does so only for columns that Spark reads just as they are stored, so the values are the same.
 */
public final class FewRows implements Serializable {
    private static final long serialVersionUID = 1;

    private final StructType stored;
    private final StructType partitions;
    private final boolean columnar;
    private final long limit;

    /** For each predicate of the plan, where its files have the scan's columns; empty if Spark must read them. */
    private final List<List<Integer>> positions;

    public FewRows(FileSourceScanExec scan, long limit, List<List<Integer>> positions) {
        stored = scan.requiredSchema().asNullable();
        partitions = scan.relation().partitionSchema();
        columnar = scan.supportsColumnar();
        this.limit = limit;
        this.positions = positions;
    }

    /** Where the files of one schema have the scan's columns; empty unless all can be read here. */
    public static List<Integer> positions(FileSourceScanExec scan, Columns columns, Field schema, Set<String> tested) {
        // Delta hides rows through a column of its own, which no file has.
        List<Integer> positions = new ArrayList<>();
        try {
            for (Attribute attribute :
                    Scala.list(scan.output()).subList(0, scan.requiredSchema().size())) {
                ScanColumn column = columns.single(attribute).fetchable(tested.contains(attribute.name()));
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
        return Scala.iterator(rows);
    }

    private InternalRow row(RowFinder.Batch batch, int slot) throws NotUnderstood {
        @Nullable Object[] values = new Object[stored.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = CatalystValues.of(batch, i, slot, stored.fields()[i].dataType());
        }
        return new GenericInternalRow(values);
    }

    /** A columnar reader passes its batches off as rows. */
    @SuppressWarnings("unchecked")
    private Iterator<InternalRow> asBatch(List<InternalRow> rows, InternalRow partitionValues) {
        ColumnVector[] values = CatalystValues.vectors(rows, stored);
        ColumnVector[] vectors = Arrays.copyOf(values, values.length + partitions.size(), ColumnVector[].class);
        for (int i = 0; i < partitions.size(); i++) {
            ConstantColumnVector constant = new ConstantColumnVector(rows.size(), partitions.fields()[i].dataType());
            ColumnVectorUtils.populate(constant, partitionValues, i);
            vectors[values.length + i] = constant;
        }
        Iterator<?> batches = Scala.iterator(List.of(new ColumnarBatch(vectors, rows.size())));
        return (Iterator<InternalRow>) batches;
    }
}
