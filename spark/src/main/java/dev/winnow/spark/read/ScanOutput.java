package dev.winnow.spark.read;

import dev.winnow.spark.tree.Scala;
import java.io.Serializable;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** What a file scan does with its reader's output, and counts of it. */
public final class ScanOutput {
    private ScanOutput() {}

    /** A function that Spark can send to a task. */
    private interface Step<T> extends Function1<Iterator<InternalRow>, Iterator<T>>, Serializable {}

    public static RDD<InternalRow> rows(RDD<InternalRow> input, SparkPlan scan) {
        SQLMetric count = scan.longMetric("numOutputRows");
        StructType schema = scan.schema();
        Step<InternalRow> step = rows -> {
            // Parquet's vectorized reader gives views of its batches, and the nodes above need unsafe rows.
            UnsafeProjection toUnsafe = UnsafeProjection.create(schema);
            return rows.<InternalRow>map(row -> {
                count.add(1L);
                return toUnsafe.apply(row);
            });
        };
        return input.mapPartitionsInternal(step, false, Scala.tag(InternalRow.class));
    }

    public static RDD<ColumnarBatch> batches(RDD<InternalRow> input, SparkPlan scan) {
        SQLMetric count = scan.longMetric("numOutputRows");
        SQLMetric time = scan.longMetric("scanTime");
        Step<ColumnarBatch> step = batches -> new Batches(batches, count, time);
        return input.mapPartitionsInternal(step, false, Scala.tag(ColumnarBatch.class));
    }

    /** A columnar reader passes its batches off as rows. */
    private static final class Batches extends AbstractIterator<ColumnarBatch> {
        private final Iterator<?> batches;
        private final SQLMetric count;
        private final SQLMetric time;

        Batches(Iterator<?> batches, SQLMetric count, SQLMetric time) {
            this.batches = batches;
            this.count = count;
            this.time = time;
        }

        @Override
        public boolean hasNext() {
            long start = System.nanoTime();
            boolean more = batches.hasNext();
            time.add((System.nanoTime() - start) / 1_000_000);
            return more;
        }

        @Override
        public ColumnarBatch next() {
            ColumnarBatch batch = (ColumnarBatch) batches.next();
            count.add((long) batch.numRows());
            return batch;
        }
    }
}
