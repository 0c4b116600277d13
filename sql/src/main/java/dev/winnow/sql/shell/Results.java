package dev.winnow.sql.shell;

import dev.winnow.cli.spi.Screen;
import dev.winnow.spark.spi.EmbeddedExtension;
import dev.winnow.spi.text.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.runtime.BoxedUnit;

/** Fetches a query's rows as the values that the row printers know. */
final class Results {
    private static final long FEW_ROWS = 100_000;

    /** Converts one of Spark's internal values that is not null. */
    private interface Reader {
        Object read(Object value);
    }

    private Results() {}

    /** In order, with as many partitions in memory as run at once, and those compressed. */
    static void forEach(Dataset<Row> result, Consumer<List<@Nullable Object>> consumer) {
        QueryExecution execution = result.queryExecution();
        StructType schema = result.schema();
        Function<InternalRow, List<@Nullable Object>> values = fields(schema);
        Consumer<InternalRow> each = row -> consumer.accept(values.apply(row));
        LogicalPlan plan = execution.optimizedPlan();
        Option<Object> most = plan.maxRows();
        // Only of an execution do listeners hear, and with them the query log and the web UI.
        SQLExecution.withNewExecutionId(execution, Option.apply("print"), () -> {
            // Only collecting lets Spark stop early at a LIMIT.
            if (plan instanceof CommandResult || (most.isDefined() && (Long) most.get() <= FEW_ROWS)) {
                Arrays.stream(execution.executedPlan().executeCollect()).forEach(each);
            } else {
                inWaves(execution, schema, each);
            }
            return BoxedUnit.UNIT;
        });
    }

    private static void inWaves(QueryExecution execution, StructType schema, Consumer<InternalRow> each) {
        JavaRDD<byte[]> packed = EmbeddedExtension.rowsInOrder(execution)
                .toJavaRDD()
                .mapPartitions(rows -> List.of(PackedRows.pack(rows, schema)).iterator());
        int partitions = packed.getNumPartitions();
        int wave = packed.context().defaultParallelism();
        for (int first = 0; first < partitions; first += wave) {
            int[] numbers =
                    IntStream.range(first, Math.min(partitions, first + wave)).toArray();
            for (List<byte[]> partition : packed.collectPartitions(numbers)) {
                PackedRows.unpack(partition.get(0), schema, each);
            }
        }
    }

    private static Function<InternalRow, List<@Nullable Object>> fields(StructType schema) {
        StructField[] fields = schema.fields();
        List<Reader> readers =
                Arrays.stream(fields).map(field -> reader(field.dataType())).toList();
        return row -> {
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = 0; i < fields.length; i++) {
                values.add(row.isNullAt(i) ? null : readers.get(i).read(row.get(i, fields[i].dataType())));
            }
            return values;
        };
    }

    private static Function<ArrayData, List<@Nullable Object>> elements(DataType type) {
        Reader reader = reader(type);
        return array -> {
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = 0; i < array.numElements(); i++) {
                values.add(array.isNullAt(i) ? null : reader.read(array.get(i, type)));
            }
            return values;
        };
    }

    private static Reader reader(DataType type) {
        if (type instanceof StructType struct) {
            List<String> names = Screen.fieldNames(List.of(struct.fieldNames()));
            Function<InternalRow, List<@Nullable Object>> fields = fields(struct);
            return value -> zip(names, fields.apply((InternalRow) value));
        }
        if (type instanceof MapType map) {
            Function<ArrayData, List<@Nullable Object>> keys = elements(map.keyType());
            Function<ArrayData, List<@Nullable Object>> values = elements(map.valueType());
            return value -> zip(keys.apply(((MapData) value).keyArray()), values.apply(((MapData) value).valueArray()));
        }
        if (type instanceof ArrayType array) {
            Function<ArrayData, List<@Nullable Object>> elements = elements(array.elementType());
            return value -> elements.apply((ArrayData) value);
        }
        if (type instanceof StringType) {
            return value -> text((UTF8String) value);
        }
        Function1<Object, Object> convert = CatalystTypeConverters.createToScalaConverter(type);
        // The printers would spell an interval as a time of day.
        return type instanceof DayTimeIntervalType
                ? value -> convert.apply(value).toString()
                : convert::apply;
    }

    /** Spark's own conversion puts U+FFFD for bad bytes, and that text would find no row. */
    private static String text(UTF8String value) {
        return ValueText.ofString(value.getBytes(), 0, value.numBytes());
    }

    private static Map<@Nullable Object, @Nullable Object> zip(
            List<? extends @Nullable Object> keys, List<@Nullable Object> values) {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
        }
        return entries;
    }
}
