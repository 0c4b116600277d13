package dev.winnow.spark.rule;

import dev.winnow.spark.predicate.ShuffledKeys;
import dev.winnow.spark.scan.PrunedScanExec;
import dev.winnow.spark.tree.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SubqueryAdaptiveBroadcastExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.jspecify.annotations.Nullable;

/** Gives {@link ShuffledKeys} to the scans under a shuffled join that {@link JoinPruning} has marked to wait for a broadcast. */
final class ShuffledJoins {
    private ShuffledJoins() {}

    static SparkPlan attach(SparkPlan node) {
        if (!node.containsPattern(TreePattern.DYNAMIC_PRUNING_EXPRESSION())) {
            return node;
        }
        // From the top down, since changing a scan changes the canonical form of the shuffle above it.
        SparkPlan changed = node instanceof ShuffledJoin join
                ? node.withNewChildren(Scala.seq(List.of(
                        attach(join.left(), join.right(), Scala.list(join.rightKeys())),
                        attach(join.right(), join.left(), Scala.list(join.leftKeys())))))
                : node;
        return changed.mapChildren(ShuffledJoins::attach);
    }

    private static SparkPlan attach(SparkPlan node, SparkPlan source, List<Expression> sourceKeys) {
        return node instanceof PrunedScanExec scan
                ? scan.mapJoinKeys(mark -> replace(mark, source, sourceKeys))
                : node.mapChildren(child -> attach(child, source, sourceKeys));
    }

    private static Expression replace(Expression mark, SparkPlan source, List<Expression> sourceKeys) {
        if (!(mark instanceof DynamicPruningExpression pruning
                && pruning.child() instanceof InSubqueryExec in
                && in.plan() instanceof SubqueryAdaptiveBroadcastExec broadcast
                && broadcast.onlyInBroadcast()
                && broadcast.buildKeys().size() == 1
                && broadcast.child() instanceof AdaptiveSparkPlanExec query)) {
            return mark;
        }
        Expression key = broadcast.buildKeys().head();
        ShuffleExchangeExec shuffle = firstShuffle(source, key);
        if (shuffle == null || key.references().isEmpty() || sourceKeys.stream().noneMatch(key::semanticEquals)) {
            return mark;
        }
        Expression bound = bind(
                key,
                Scala.list(shuffle.output()).stream().map(Attribute::exprId).toList());
        return new EqualTo(
                in.child(), new ShuffledKeys(new ShuffledKeys.Side(query.context(), shuffle.canonicalized(), bound)));
    }

    private static Expression bind(Expression key, List<ExprId> columns) {
        return key instanceof Attribute column
                ? new BoundReference(columns.indexOf(column.exprId()), column.dataType(), true)
                : key.mapChildren(child -> bind(child, columns));
    }

    /** The lowest shuffle that has all of a side's keys. The nodes on the way drop rows, but make no new keys. */
    private static @Nullable ShuffleExchangeExec firstShuffle(SparkPlan side, Expression key) {
        ShuffleExchangeExec lowest = null;
        for (SparkPlan node = side;
                key.references().subsetOf(node.outputSet());
                node = node.children().head()) {
            if (node instanceof ShuffleExchangeExec shuffle) {
                lowest = shuffle;
            } else if (!(node instanceof SortExec
                    || node instanceof ProjectExec
                    || node instanceof FilterExec
                    || node instanceof BaseAggregateExec)) {
                break;
            }
        }
        return lowest;
    }
}
