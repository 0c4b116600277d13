package dev.winnow.spark.task;

import dev.winnow.spark.tree.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;

/**
 * The same rows as another RDD, for a plan to collect. Spark's own {@code collect} hands the scheduler two lambdas, and
 * for each reads and parses the class file that it is in, which takes as long as planning a lookup.
 */
final class QuickCollect<T> extends RDD<T> {
    private static final long serialVersionUID = 1;

    QuickCollect(RDD<T> rows) {
        super(rows, rows.elementClassTag());
    }

    private RDD<T> rows() {
        return firstParent(elementClassTag());
    }

    @Override
    public Partition[] getPartitions() {
        return rows().partitions();
    }

    @Override
    public Iterator<T> compute(Partition partition, TaskContext task) {
        return rows().iterator(partition, task);
    }

    /** A plan packs its rows this way before it collects them. */
    @Override
    public <U> RDD<U> mapPartitionsInternal(
            Function1<Iterator<T>, Iterator<U>> step, boolean keepsPartitioning, ClassTag<U> type) {
        return new QuickCollect<>(rows().mapPartitionsInternal(step, keepsPartitioning, type));
    }

    @Override
    public Object collect() {
        Object[][] partitions = (Object[][]) context().runJob(rows(), new ToArray<T>(), Scala.tag(Object[].class));
        return Arrays.stream(partitions).flatMap(Arrays::stream).toArray(size ->
                (Object[]) elementClassTag().newArray(size));
    }

    private static final class ToArray<T> extends AbstractFunction2<TaskContext, Iterator<T>, Object[]>
            implements Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public Object[] apply(TaskContext task, Iterator<T> rows) {
            List<T> all = new ArrayList<>();
            while (rows.hasNext()) {
                all.add(rows.next());
            }
            return all.toArray();
        }
    }
}
