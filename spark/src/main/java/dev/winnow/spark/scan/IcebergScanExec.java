package dev.winnow.spark.scan;

import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.tree.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;
import scala.collection.Seq;

/**
 * Runs an Iceberg scan on only the files and row groups that the index leaves. Iceberg reads them and applies its deletes, and
 * the filter above stays. The filters are a part of this node, so that Spark reuses its rows only for an equal query.
 */
public final class IcebergScanExec extends PruningExec<IcebergPruning> {
    private static final long serialVersionUID = 1;

    private final Seq<Expression> filters;

    public IcebergScanExec(Seq<Expression> filters, SparkPlan scan) {
        super(scan);
        this.filters = filters;
    }

    /** The scan itself unless an index can help it. The conjuncts are those of the filter right above it. */
    public static SparkPlan around(BatchScanExec scan, List<Expression> conjuncts) {
        // A copy of a subquery might give another value than the filter's own.
        List<Expression> filters = conjuncts.stream()
                .filter(test -> !(test instanceof IsNotNull) && !test.exists(PlanExpression.class::isInstance))
                .toList();
        // A join on the table's partitions counts on the scan's own grouping.
        if ((filters.isEmpty() && scan.runtimeFilters().isEmpty())
                || IndexedTable.of(scan.scan(), scan.session()) == null
                || !(scan.outputPartitioning() instanceof UnknownPartitioning)) {
            return scan;
        }
        SparkPlan wrapper = new IcebergScanExec(Scala.seq(filters), scan);
        wrapper.copyTagsFrom(scan);
        return wrapper;
    }

    @Override
    public List<Object> arguments() {
        return List.of(filters, child());
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan scan) {
        return new IcebergScanExec(filters, scan);
    }

    @Override
    public Iterator<Object> stringArgs() {
        return Scala.iterator(List.of(filters));
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return pruned(child().execute());
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return pruned(child().executeColumnar());
    }

    /** By now the scan has its join keys and its partitions, and no task has been sent. */
    private <T> RDD<T> pruned(RDD<T> rows) {
        if (child() instanceof BatchScanExec scan) {
            pruneOnce(bytes -> new IcebergPruning(scan, Scala.list(filters), bytes));
        }
        return counted(rows);
    }
}
