package dev.winnow.sql.shell;

import dev.winnow.cli.output.Json;
import dev.winnow.spark.scan.BusyTasksExec;
import dev.winnow.spark.tree.Scala;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.Tuple2;
import scala.runtime.BoxedUnit;

/** Fetches a query's rows as the values that the row printers know. */
final class Results {
    private static final long FEW_ROWS = 100_000;

    private Results() {}

    /** In order, with as many partitions in memory as run at once, and those compressed. */
    static void forEach(Dataset<Row> result, Consumer<List<@Nullable Object>> consumer) {
        Consumer<Row> each = row -> consumer.accept(values(row));
        LogicalPlan plan = result.queryExecution().optimizedPlan();
        Option<Object> most = plan.maxRows();
        // Only collecting lets Spark stop early at a LIMIT.
        if (plan instanceof CommandResult || (most.isDefined() && (Long) most.get() <= FEW_ROWS)) {
            result.collectAsList().forEach(each);
            return;
        }
        // Only of an execution do listeners hear, and with them the query log and the web UI.
        SQLExecution.withNewExecutionId(result.queryExecution(), Option.apply("print"), () -> {
            inWaves(result, each);
            return BoxedUnit.UNIT;
        });
    }

    private static void inWaves(Dataset<Row> result, Consumer<Row> each) {
        StructType schema = result.schema();
        Function1<Object, Object> toRow = CatalystTypeConverters.createToScalaConverter(schema);
        JavaRDD<byte[]> packed = BusyTasksExec.rowsInOrder(result.queryExecution())
                .toJavaRDD()
                .mapPartitions(rows -> List.of(PackedRows.pack(rows, schema)).iterator());
        int partitions = packed.getNumPartitions();
        int wave = packed.context().defaultParallelism();
        for (int first = 0; first < partitions; first += wave) {
            int[] numbers =
                    IntStream.range(first, Math.min(partitions, first + wave)).toArray();
            for (List<byte[]> partition : packed.collectPartitions(numbers)) {
                PackedRows.unpack(partition.get(0), schema, row -> each.accept((Row) toRow.apply(row)));
            }
        }
    }

    private static List<@Nullable Object> values(Row row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            values.add(value(row.get(i)));
        }
        return values;
    }

    private static @Nullable Object value(@Nullable Object value) {
        if (value instanceof Row struct) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            List<String> names = Json.distinct(List.of(struct.schema().fieldNames()));
            for (int i = 0; i < names.size(); i++) {
                fields.put(names.get(i), value(struct.get(i)));
            }
            return fields;
        }
        if (value instanceof scala.collection.Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (Tuple2<?, ?> entry : Scala.list(map)) {
                entries.put(value(entry._1()), value(entry._2()));
            }
            return entries;
        }
        if (value instanceof scala.collection.Seq<?> list) {
            return Scala.list(list).stream().map(Results::value).toList();
        }
        // The printers would spell an interval as a time of day.
        return value instanceof Duration interval ? interval.toString() : value;
    }
}
