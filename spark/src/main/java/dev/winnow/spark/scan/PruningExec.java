package dev.winnow.spark.scan;

import dev.winnow.spark.read.DataBytes;
import dev.winnow.spark.tree.WrapperExec;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** The node around a scan that the index prunes. The filter above it stays. */
public abstract class PruningExec<P extends Pruning> extends WrapperExec {
    private static final long serialVersionUID = 1;

    // Neither takes this node's own lock. Spark holds that while it waits for a join's keys, whose subquery reads the
    // metrics.
    private final AtomicReference<@Nullable ScanMetrics> metrics = new AtomicReference<>();
    private final transient Object planning = new Object();

    private transient volatile @Nullable P pruned;

    PruningExec(SparkPlan scan) {
        super(scan);
    }

    @Override
    public final String nodeName() {
        return "WinnowScan";
    }

    @Override
    public final boolean supportsColumnar() {
        return child().supportsColumnar();
    }

    @Override
    public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return scanMetrics().byName();
    }

    private ScanMetrics scanMetrics() {
        return Objects.requireNonNull(
                metrics.updateAndGet(made -> made == null ? new ScanMetrics(sparkContext()) : made));
    }

    /** Plans once, however often the node is run. */
    final P pruneOnce(Function<DataBytes, P> planner) {
        synchronized (planning) {
            P plan = pruned;
            if (plan == null) {
                plan = planner.apply(new DataBytes(longMetric(ScanMetrics.DATA_BYTES)));
                scanMetrics().post(plan.report(child()), plan.time(), sparkContext());
                pruned = plan;
            }
            return plan;
        }
    }

    /** Null until the scan has started, and if another extension has replaced Spark's scan. */
    final @Nullable P pruned() {
        return pruned;
    }

    /** The work that is left in each partition, in bytes; null if the scan has not been pruned. */
    public final @Nullable List<Double> costs() {
        P plan = pruned;
        return plan == null ? null : plan.costs;
    }

    /** The same rows, from tasks that count the bytes that they read. */
    final <T> RDD<T> counted(RDD<T> rows) {
        P plan = pruned;
        return plan == null ? rows : plan.bytes.counting(rows);
    }
}
