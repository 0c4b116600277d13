package dev.winnow.spark.scan;

import dev.winnow.spark.read.ScanOutput;
import dev.winnow.spark.tree.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.Seq;

/** Runs a file scan on only the files and rows that the index leaves. The filter above it stays. */
public final class PrunedScanExec extends PruningExec<PrunedScan> {
    private static final long serialVersionUID = 1;

    private final String location;
    private final Seq<Expression> joinKeys;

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

    public PrunedScanExec mapJoinKeys(UnaryOperator<Expression> change) {
        List<Expression> changed = Scala.list(joinKeys).stream().map(change).toList();
        if (changed.equals(Scala.list(joinKeys))) {
            return this;
        }
        PrunedScanExec copy = new PrunedScanExec(location, Scala.seq(changed), child());
        copy.copyTagsFrom(this);
        return copy;
    }

    @Override
    public Iterator<Object> stringArgs() {
        List<Object> shown = new ArrayList<>(List.of(joinKeys));
        if (child() instanceof FileSourceScanExec scan) {
            ServingIndexes.describe(scan, location, Scala.list(joinKeys)).ifPresent(shown::add);
        }
        return Scala.iterator(shown);
    }

    /** Given the types, generated code calls final classes. {@code FewRows} makes the same ones, but on the heap. */
    @Override
    protected boolean keepsVectorTypes() {
        return !conf().offHeapColumnVectorEnabled();
    }

    /** Null if Spark's own scan will do. */
    private @Nullable RDD<InternalRow> prune() {
        if (!(child() instanceof FileSourceScanExec scan)) {
            return null;
        }
        scan.waitForSubqueries();
        return pruneOnce(bytes -> new PrunedScan(scan, location, Scala.list(joinKeys), bytes))
                .rows();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        RDD<InternalRow> rows = prune();
        return counted(rows == null ? child().execute() : ScanOutput.rows(rows, child()));
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        RDD<InternalRow> rows = prune();
        return counted(rows == null ? child().executeColumnar() : ScanOutput.batches(rows, child()));
    }
}
