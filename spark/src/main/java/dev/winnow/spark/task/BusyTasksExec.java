package dev.winnow.spark.task;

import dev.winnow.spark.scan.PruningExec;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spark.tree.WrapperExec;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * Runs only those partitions of its child that pruning has left work in. Each is computed as Spark would, in order.
 * Around local rows that are broadcast, it runs none.
 */
public final class BusyTasksExec extends WrapperExec {
    private static final long serialVersionUID = 1;

    private final Mode mode;

    /** The node that gives the rows to the driver. */
    private final transient BusyTasksExec collected;

    /** How the partitions that have work become tasks. */
    public enum Mode {
        /** Each is a task. */
        APART,
        /** Neighbors with little work share a task. */
        MERGED,
        /** The same if the rows go to the driver. Whoever takes them as an RDD gets all the partitions. */
        IF_COLLECTED
    }

    public BusyTasksExec(Mode mode, SparkPlan child) {
        super(child);
        this.mode = mode;
        collected = mode == Mode.IF_COLLECTED ? new BusyTasksExec(Mode.MERGED, child) : this;
    }

    /** A query's rows, for a caller who sees their order and not their partitions. */
    public static RDD<InternalRow> rowsInOrder(QueryExecution query) {
        SparkPlan plan = query.executedPlan();
        SparkPlan last = plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.finalPhysicalPlan() : plan;
        return last instanceof BusyTasksExec busy ? busy.collected.execute() : query.toRdd();
    }

    @Override
    public List<Object> arguments() {
        return List.of(mode, child());
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan child) {
        return new BusyTasksExec(mode, child);
    }

    /** The mode depends on where the plan stands, which must not keep Spark from reusing it elsewhere. */
    @Override
    public SparkPlan doCanonicalize() {
        return child().canonicalized();
    }

    @Override
    public String nodeName() {
        return "WinnowTasks";
    }

    @Override
    public Iterator<Object> stringArgs() {
        return Scala.iterator(List.of());
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return mode == Mode.MERGED ? new QuickCollect<>(busyPartitions()) : busyPartitions();
    }

    private RDD<InternalRow> busyPartitions() {
        RDD<InternalRow> rows = child().execute();
        if (mode == Mode.IF_COLLECTED) {
            return rows;
        }
        List<Double> costs = new ArrayList<>();
        for (PruningExec<?> scan : SkipIdleTasks.scansOf(child())) {
            List<Double> left = scan.costs();
            if (left == null) {
                return rows;
            }
            costs.addAll(left);
        }
        // A union may lay its children's partitions over each other.
        if (costs.size() != rows.getNumPartitions() || costs.isEmpty()) {
            return rows;
        }
        if (costs.stream().allMatch(cost -> cost == 0)) {
            if (!child().exists(BaseAggregateExec.class::isInstance)) {
                return sparkContext().emptyRDD(Scala.tag(InternalRow.class));
            }
            costs.set(0, 1.0); // An aggregate of no rows still has a row to give.
        }
        TaskGroups groups = mode == Mode.APART
                ? TaskGroups.apart(costs)
                : TaskGroups.merged(costs, sparkContext().defaultParallelism(), conf().filesMaxPartitionBytes());
        return groups.size() == costs.size() ? rows : rows.coalesce(groups.size(), false, Option.apply(groups), null);
    }

    @Override
    public InternalRow[] executeCollect() {
        return mode == Mode.IF_COLLECTED ? collected.executeCollect() : super.executeCollect();
    }

    @Override
    public Tuple2<Object, Iterator<InternalRow>> executeCollectIterator() {
        if (child() instanceof LocalTableScanExec local) {
            // Spark would send these rows to tasks, only to get them back.
            InternalRow[] rows = local.executeCollect();
            return new Tuple2<>((long) rows.length, Scala.iterator(List.of(rows)));
        }
        return mode == Mode.IF_COLLECTED ? collected.executeCollectIterator() : super.executeCollectIterator();
    }

    @Override
    public Iterator<InternalRow> executeToIterator() {
        return mode == Mode.IF_COLLECTED ? collected.executeToIterator() : super.executeToIterator();
    }

    @Override
    public InternalRow[] executeTake(int rows) {
        return mode == Mode.IF_COLLECTED ? collected.executeTake(rows) : super.executeTake(rows);
    }
}
