package dev.winnow.spark.read;

import dev.winnow.spark.lake.IcebergReader;
import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.predicate.Columns;
import dev.winnow.spark.predicate.NotUnderstood;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's few matches with the core's readers, as {@link FewRows} does for a split. Iceberg's own code says which of
 * them are deleted, and what their partition's values are. Anything else that Iceberg would add or convert is left to its reader.
 */
public final class IcebergRows implements Serializable {
    private static final long serialVersionUID = 1;

    /** In place of a position: the file lacks the column, which has no default. */
    private static final int ALWAYS_NULL = -1;

    /** In place of a position: unless the file's partition gives the column's value, only Iceberg can. */
    private static final int UNKNOWN = -2;

    /** The ids above this are those of Iceberg's metadata columns. */
    private static final int LAST_FIELD_ID = Integer.MAX_VALUE - 200;

    private final Schema projection;
    private final StructType types;
    private final long limit;

    /** For each predicate of the plan, where its files have the scan's columns. */
    private final List<List<Integer>> positions = new ArrayList<>();

    /**
     * Where the values of a task's rows come from.
     *
     * @param shared a row of those that all have
     * @param columns the others, which are read
     * @param positions where the file has each of them
     */
    private record Sources(@Nullable Object[] shared, List<Integer> columns, List<Integer> positions) {}

    public IcebergRows(Schema projection, StructType types, long limit) {
        this.projection = projection;
        this.types = types.asNullable();
        this.limit = limit;
    }

    /**
     * Learns the schema of the files of the plan's next predicate.
     *
     * @param columns the scan's, as those files store them
     */
    public void add(Field schema, Columns columns, List<? extends Attribute> output, Set<String> tested) {
        Field declared = IcebergTable.columns(projection);
        // A file without ids is matched by the table's name mapping.
        boolean hasIds = schema.children().stream().anyMatch(child -> child.fieldId() != Field.NO_ID);
        List<Integer> found = new ArrayList<>();
        for (int i = 0; i < output.size(); i++) {
            Types.NestedField column = projection.columns().get(i);
            Field wanted = declared.children().get(i);
            try {
                if (schema.childFor(wanted) == null) {
                    found.add(hasIds && column.isOptional() && column.initialDefault() == null ? ALWAYS_NULL : UNKNOWN);
                } else {
                    Field stored = columns.single(output.get(i))
                            .fetchable(tested.contains(column.name()))
                            .stored();
                    found.add(
                            stored.type().kind() == wanted.type().kind()
                                    ? schema.children().indexOf(stored)
                                    : UNKNOWN);
                }
            } catch (NotUnderstood e) {
                found.add(UNKNOWN);
            }
        }
        positions.add(found);
    }

    StructType types() {
        return types;
    }

    /** The task's rows that may match, in their order; null if Iceberg has to read them. */
    @Nullable
    List<InternalRow> read(RowFinder finder, DataBytes bytes, RowGroupTask task, Supplier<IcebergReader> iceberg)
            throws ReflectiveOperationException {
        Sources sources = sources(task, iceberg);
        if (sources == null) {
            return bytes.of(finder, used -> used.rows(task.plan(), task.rows())).isEmpty() ? List.of() : null;
        }
        RowFinder.Found found = bytes.of(finder, used -> used.find(task.plan(), task.rows(), sources.positions, limit));
        if (found.values().isEmpty()) {
            return null;
        }
        RowRanges deleted = task.deletes().isEmpty() || found.rows().isEmpty()
                ? RowRanges.NONE
                : iceberg.get().deleted(task, found.rows());
        List<InternalRow> rows = new ArrayList<>();
        RowRanges.Cursor cursor = found.rows().cursor();
        try {
            for (RowFinder.Batch batch : found.values().get()) {
                for (int slot = 0; slot < batch.size(); slot++) {
                    if (cursor.take(1).intersect(deleted).isEmpty()) {
                        rows.add(row(batch, slot, sources));
                    }
                }
            }
        } catch (NotUnderstood e) {
            return null;
        }
        return rows;
    }

    /** Null unless the task's rows can be made here. */
    private @Nullable Sources sources(RowGroupTask task, Supplier<IcebergReader> iceberg)
            throws ReflectiveOperationException {
        if (projection.columns().stream().anyMatch(column -> column.fieldId() > LAST_FIELD_ID)
                || task.deletes().stream().anyMatch(file -> file.content() != FileContent.POSITION_DELETES)) {
            return null;
        }
        Map<Integer, ?> constants =
                task.spec().isUnpartitioned() ? Map.of() : iceberg.get().constants(task, projection);
        Sources sources = new Sources(new Object[types.size()], new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < types.size(); i++) {
            int id = projection.columns().get(i).fieldId();
            int position = positions.get(task.plan().predicate()).get(i);
            if (constants.containsKey(id)) {
                sources.shared[i] = constants.get(id);
            } else if (position == UNKNOWN) {
                return null;
            } else if (position != ALWAYS_NULL) {
                sources.columns.add(i);
                sources.positions.add(position);
            }
        }
        return sources.columns.isEmpty() ? null : sources;
    }

    private InternalRow row(RowFinder.Batch batch, int slot, Sources sources) throws NotUnderstood {
        @Nullable Object[] values = sources.shared.clone();
        for (int i = 0; i < sources.columns.size(); i++) {
            int column = sources.columns.get(i);
            values[column] = CatalystValues.of(batch, i, slot, types.fields()[column].dataType());
        }
        return new GenericInternalRow(values);
    }
}
