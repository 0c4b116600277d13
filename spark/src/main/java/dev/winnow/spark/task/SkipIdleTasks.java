package dev.winnow.spark.task;

import dev.winnow.spark.predicate.CatalystExpressions;
import dev.winnow.spark.scan.PruningExec;
import dev.winnow.spark.task.BusyTasksExec.Mode;
import dev.winnow.spark.tree.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.CollectTailExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * A pruned scan keeps Spark's partitions, however empty, since a sample, a cache or an RDD can see them. This rule puts
 * a {@link BusyTasksExec} wherever the partitions end unseen, so that the empty ones cost no task there.
 */
public final class SkipIdleTasks extends Rule<SparkPlan> {
    private static final TreeNodeTag<Boolean> KEYS = new TreeNodeTag<>("winnow.localKeys");

    /** Notes the local rows that a plan with a pruned scan broadcasts, since this rule may see only one stage of it. */
    public static SparkPlan noteLocalKeys(SparkPlan plan) {
        if (plan.exists(PruningExec.class::isInstance)) {
            plan.foreach(node -> {
                if (node instanceof BroadcastExchangeExec broadcast
                        && broadcast.child() instanceof LocalTableScanExec) {
                    broadcast.child().setTagValue(KEYS, true);
                }
                return BoxedUnit.UNIT;
            });
        }
        return plan;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        return wrap(visit(plan), Mode.IF_COLLECTED);
    }

    private static SparkPlan visit(SparkPlan node) {
        Mode mode = modeBelow(node);
        return node.mapChildren(child -> mode == null ? visit(child) : wrap(visit(child), mode));
    }

    private static SparkPlan wrap(SparkPlan plan, Mode mode) {
        boolean saves = plan.getTagValue(KEYS).isDefined() || !scansOf(plan).isEmpty();
        return saves && !plan.supportsColumnar() ? new BusyTasksExec(mode, plan) : plan;
    }

    /** Null if the node's result may depend on how many partitions it is given. */
    private static @Nullable Mode modeBelow(SparkPlan node) {
        if (node instanceof ShuffleExchangeExec shuffle) {
            if (shuffle.outputPartitioning() instanceof SinglePartition$) {
                return Mode.MERGED;
            }
            // Round robin starts at the task's number, and adaptive execution may read a join's shuffle task by task.
            boolean partial = shuffle.child() instanceof BaseAggregateExec aggregate
                    && aggregate.requiredChildDistributionExpressions().isEmpty();
            return partial || shuffle.outputPartitioning() instanceof RangePartitioning ? Mode.APART : null;
        }
        if (node instanceof TakeOrderedAndProjectExec) {
            return Mode.APART;
        }
        return node instanceof BroadcastExchangeExec
                        || node instanceof CollectLimitExec
                        || node instanceof CollectTailExec
                ? Mode.MERGED
                : null;
    }

    /**
     * The scans whose partitions, one after the other, are the plan's. None unless an empty partition adds nothing to
     * the result, and no node asks which task runs it.
     */
    static List<PruningExec<?>> scansOf(SparkPlan plan) {
        if (plan instanceof PruningExec<?> scan) {
            return List.of(scan);
        }
        if (plan instanceof UnionExec) {
            List<PruningExec<?>> all = new ArrayList<>();
            for (SparkPlan child : Scala.list(plan.children())) {
                List<PruningExec<?>> scans = scansOf(child);
                if (scans.isEmpty()) {
                    return List.of();
                }
                all.addAll(scans);
            }
            return all;
        }
        SparkPlan input = streamedInput(plan);
        return input != null && CatalystExpressions.isDeterministic(plan) ? scansOf(input) : List.of();
    }

    private static @Nullable SparkPlan streamedInput(SparkPlan node) {
        if (node instanceof BroadcastHashJoinExec join) {
            return join.buildSide() instanceof BuildRight$ ? join.left() : join.right();
        }
        // A final aggregate without groups gives a row even for an empty partition. One bucket needs no shuffle below
        // it.
        if (node instanceof BaseAggregateExec aggregate
                && aggregate.groupingExpressions().isEmpty()
                && aggregate.requiredChildDistributionExpressions().isDefined()) {
            return null;
        }
        boolean known = node instanceof FilterExec
                || node instanceof ProjectExec
                || node instanceof GenerateExec
                || node instanceof ExpandExec
                || node instanceof SortExec
                || node instanceof LocalLimitExec
                || node instanceof BaseAggregateExec
                || node instanceof ColumnarToRowExec
                || node instanceof InputAdapter
                || node instanceof WholeStageCodegenExec;
        return known ? node.children().head() : null;
    }
}
