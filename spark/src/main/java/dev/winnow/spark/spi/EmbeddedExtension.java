package dev.winnow.spark.spi;

import dev.winnow.spark.WinnowExtension;
import dev.winnow.spark.task.BusyTasksExec;
import dev.winnow.spark.write.Background;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;

/** For a program that has Spark and the extension inside it. */
public final class EmbeddedExtension {
    /** The value for {@code spark.sql.extensions}. */
    public static final String NAME = WinnowExtension.class.getName();

    private EmbeddedExtension() {}

    /** A query's rows, without the partitions that pruning has emptied. */
    public static RDD<InternalRow> rowsInOrder(QueryExecution query) {
        return BusyTasksExec.rowsInOrder(query);
    }

    /** Waits for the builds that writes have left for later. */
    public static void awaitIndexing() {
        Background.await();
    }
}
