package dev.winnow.sql;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.udf;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Z-orders columns of any type and skew, by the rank of each value in a sample. */
final class Ranks {
    private static final int SAMPLE_ROWS = 20_000;
    private static final long SEED = 1;

    private Ranks() {}

    static Column zOrder(Dataset<Row> rows, long count, List<Column> columns) {
        Column[] ordered = columns.stream()
                .map(column -> isBinary(rows, column) ? functions.hex(column) : column)
                .toArray(Column[]::new);
        List<Row> sample = rows.select(ordered)
                .sample(Math.min(1, (double) SAMPLE_ROWS / Math.max(1, count)), SEED)
                .collectAsList();
        Column[] ranks = new Column[ordered.length];
        for (int i = 0; i < ranks.length; i++) {
            int position = i;
            Object[] values = sample.stream()
                    .map(row -> row.get(position))
                    .filter(Objects::nonNull)
                    .sorted()
                    .toArray();
            UDF1<@Nullable Object, Long> rank = value -> value == null ? 0 : share(values, value);
            ranks[i] = udf(rank, DataTypes.LongType).apply(ordered[i]);
        }
        UDF1<scala.collection.Seq<Long>, Long> curve =
                coordinates -> ZOrder.interleave(CollectionConverters.asJava(coordinates).stream()
                        .mapToLong(Long::longValue)
                        .toArray());
        return udf(curve, DataTypes.LongType).apply(array(ranks));
    }

    private static boolean isBinary(Dataset<Row> rows, Column column) {
        return rows.select(column).schema().fields()[0].dataType().equals(DataTypes.BinaryType);
    }

    /** The share of the sample that is below the value, as an unsigned fraction. */
    private static long share(Object[] sorted, Object value) {
        int found = Arrays.binarySearch(sorted, value);
        long rank = found < 0 ? -found - 1 : found;
        return rank * Long.divideUnsigned(-1, sorted.length + 1L);
    }
}
