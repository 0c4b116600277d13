package dev.winnow.spark.scan;

import dev.winnow.spark.tree.Scala;
import dev.winnow.spark.tree.WrapperExec;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.Seq;

/** Runs a file scan on only the files and rows that the index leaves. The filter above it stays. */
public final class PrunedScanExec extends WrapperExec implements PrunedTasks {
    private static final long serialVersionUID = 1;

    private final String location;
    private final Seq<Expression> joinKeys;

    // Neither takes this node's own lock. Spark holds that while it waits for the keys, whose subquery reads the
    // metrics.
    private final AtomicReference<@Nullable ScanMetrics> metrics = new AtomicReference<>();
    private final transient Object planning = new Object();
    private transient volatile @Nullable PrunedScan pruned;

    /**
     * Creates the node.
     *
     * @param joinKeys tests of a column against the keys of a join's other side
     */
    public PrunedScanExec(String location, Seq<Expression> joinKeys, SparkPlan scan) {
        super(scan);
        this.location = location;
        this.joinKeys = joinKeys;
    }

    @Override
    public List<Object> arguments() {
        return List.of(location, joinKeys, child());
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan scan) {
        return new PrunedScanExec(location, joinKeys, scan);
    }

    PrunedScanExec mapJoinKeys(UnaryOperator<Expression> change) {
        List<Expression> changed = Scala.list(joinKeys).stream().map(change).toList();
        if (changed.equals(Scala.list(joinKeys))) {
            return this;
        }
        PrunedScanExec copy = new PrunedScanExec(location, Scala.seq(changed), child());
        copy.copyTagsFrom(this);
        return copy;
    }

    @Override
    public String nodeName() {
        return "WinnowScan";
    }

    @Override
    public Iterator<Object> stringArgs() {
        return Scala.<Object>seq(List.of(joinKeys)).iterator();
    }

    @Override
    public boolean supportsColumnar() {
        return child().supportsColumnar();
    }

    /** Given the types, generated code calls final classes. {@link FewRows} makes the same ones, but on the heap. */
    @Override
    protected boolean keepsVectorTypes() {
        return !conf().offHeapColumnVectorEnabled();
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return scanMetrics().byName();
    }

    private ScanMetrics scanMetrics() {
        return Objects.requireNonNull(
                metrics.updateAndGet(made -> made == null ? new ScanMetrics(sparkContext()) : made));
    }

    /** Null until the scan has started, and if another extension has replaced Spark's scan. */
    @Nullable
    PrunedScan pruned() {
        return pruned;
    }

    @Override
    public @Nullable List<Double> costs() {
        PrunedScan plan = pruned;
        return plan == null ? null : plan.costs();
    }

    /** Null if Spark's own scan will do. */
    private @Nullable RDD<InternalRow> prune() {
        if (!(child() instanceof FileSourceScanExec scan)) {
            return null;
        }
        scan.waitForSubqueries();
        synchronized (planning) {
            PrunedScan plan = pruned;
            if (plan == null) {
                plan = new PrunedScan(scan, location, Scala.list(joinKeys));
                scanMetrics().post(ScanReport.of(plan, scan), plan.time(), sparkContext());
                pruned = plan;
            }
            return plan.rows();
        }
    }

    @Override
    public RDD<InternalRow> doExecute() {
        RDD<InternalRow> rows = prune();
        if (rows == null) {
            return child().execute();
        }
        return ScanOutput.rows(rows, child());
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        RDD<InternalRow> rows = prune();
        if (rows == null) {
            return child().executeColumnar();
        }
        return ScanOutput.batches(rows, child());
    }
}
