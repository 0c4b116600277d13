package dev.winnow.spark.read;

import dev.winnow.spi.RowFinder;
import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function0;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Counts the bytes that a scan's tasks fetch of the data files. Each task has its own copy. */
public final class DataBytes implements Serializable {
    private static final long serialVersionUID = 1;

    private final SQLMetric metric;

    /** What Hadoop has read on the task's thread since it began, as in Spark's own input size. */
    private transient @Nullable Function0<Object> byHadoop;

    /** The part of that which is counted otherwise. */
    private transient long countedTwice;

    private transient @Nullable RowFinder finder;

    public DataBytes(SQLMetric metric) {
        this.metric = metric;
    }

    /** The same rows, from tasks that count what they read. */
    public <T> RDD<T> counting(RDD<T> input) {
        return input.mapPartitionsInternal(new Start<>(this), false, input.elementClassTag());
    }

    private static final class Start<T> extends AbstractFunction1<Iterator<T>, Iterator<T>> implements Serializable {
        private static final long serialVersionUID = 1;

        private final DataBytes bytes;

        Start(DataBytes bytes) {
            this.bytes = bytes;
        }

        @Override
        public Iterator<T> apply(Iterator<T> rows) {
            bytes.start();
            return rows;
        }
    }

    /** Counts from here to the end of the task, however many partitions that computes. */
    private void start() {
        if (byHadoop == null) {
            byHadoop = SparkHadoopUtil.get().getFSBytesReadOnThreadCallback();
            TaskCompletionListener report =
                    task -> metric.add(byHadoop() - countedTwice + (finder == null ? 0 : finder.bytesRead()));
            TaskContext.get().addTaskCompletionListener(report);
        }
    }

    /** Calls the task's finder, which reads local files without Hadoop, and others mostly on threads of its own. */
    public <T> T of(RowFinder used, Function<RowFinder, T> call) {
        finder = used;
        long before = byHadoop();
        try {
            return call.apply(used);
        } finally {
            countedTwice += byHadoop() - before;
        }
    }

    /** Makes a read of a known size. Hadoop's count misses Parquet's vectored reads, which run on other threads. */
    public <T> T of(long size, Callable<T> read) throws Exception {
        long before = byHadoop();
        T result = read.call();
        countedTwice += byHadoop() - before;
        metric.add(size);
        return result;
    }

    private long byHadoop() {
        return byHadoop == null ? 0 : (Long) byHadoop.apply();
    }
}
