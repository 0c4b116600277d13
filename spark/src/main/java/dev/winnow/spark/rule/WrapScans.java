package dev.winnow.spark.rule;

import dev.winnow.spark.lake.DeltaSnapshot;
import dev.winnow.spark.predicate.CatalystExpressions;
import dev.winnow.spark.predicate.Filters;
import dev.winnow.spark.scan.IcebergScanExec;
import dev.winnow.spark.scan.PrunedScanExec;
import dev.winnow.spark.scan.PruningExec;
import dev.winnow.spark.table.IndexedTable;
import dev.winnow.spark.table.Settings;
import dev.winnow.spark.task.SkipIdleTasks;
import dev.winnow.spark.tree.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** Puts a {@link PrunedScanExec} around each scan of an indexed table, and hands it the keys of its joins. */
final class WrapScans extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        return SkipIdleTasks.noteLocalKeys(ShuffledJoins.attach(visit(plan, List.of())));
    }

    private SparkPlan visit(SparkPlan node, List<Expression> joinKeys) {
        if (node instanceof PruningExec<?>) {
            return node;
        }
        if (node instanceof BatchScanExec scan) {
            return Settings.enabled(conf()) ? IcebergScanExec.around(scan, List.of()) : scan;
        }
        if (node instanceof FileSourceScanExec scan) {
            return wrap(scan, joinKeys);
        }
        if (node instanceof FilterExec filter
                && filter.condition().containsPattern(TreePattern.DYNAMIC_PRUNING_EXPRESSION())) {
            return withParameters(withoutJoinKeys(filter));
        }
        List<Expression> below = node instanceof ProjectExec || node instanceof FilterExec ? joinKeys : List.of();
        return withParameters(node.mapChildren(child -> visitBelow(node, child, below)));
    }

    /** A seeded rand in a scan's own filter draws once for each row that is read, so none may be skipped. */
    private SparkPlan visitBelow(SparkPlan parent, SparkPlan child, List<Expression> joinKeys) {
        if (parent instanceof FilterExec && !CatalystExpressions.isDeterministic(parent) && isScan(child)) {
            return child;
        }
        return parent instanceof FilterExec filter && child instanceof BatchScanExec scan && Settings.enabled(conf())
                ? IcebergScanExec.around(scan, CatalystExpressions.conjuncts(filter.condition()))
                : visit(child, joinKeys);
    }

    private static boolean isScan(SparkPlan node) {
        return node instanceof FileSourceScanExec
                || node instanceof BatchScanExec
                || (node instanceof ProjectExec project && isScan(project.child()));
    }

    private static SparkPlan withParameters(SparkPlan node) {
        return node instanceof FilterExec filter && filter.child() instanceof PruningExec
                ? node.mapExpressions(Parameter::in)
                : node;
    }

    /** The keys exist only on the driver, so no filter may keep them. The join does their work anyway. */
    private SparkPlan withoutJoinKeys(FilterExec filter) {
        List<Expression> joinKeys = new ArrayList<>();
        Expression rest = null;
        for (Expression conjunct : CatalystExpressions.conjuncts(filter.condition())) {
            if (!(conjunct instanceof DynamicPruningExpression keys)) {
                rest = rest == null ? conjunct : new And(rest, conjunct);
            } else if (keys.child() instanceof InSubqueryExec) {
                joinKeys.add(keys);
            }
        }
        SparkPlan result = new FilterExec(
                rest == null ? Literal.TrueLiteral() : rest, visitBelow(filter, filter.child(), joinKeys));
        result.copyTagsFrom(filter);
        return result;
    }

    private SparkPlan wrap(FileSourceScanExec scan, List<Expression> joinKeys) {
        DeltaSnapshot.keepPrepared(scan);
        if (!Settings.enabled(conf()) || (joinKeys.isEmpty() && Filters.of(scan).isEmpty())) {
            return scan;
        }
        IndexedTable table = IndexedTable.of(scan);
        if (table == null) {
            return scan;
        }
        SparkPlan pruned = new PrunedScanExec(table.location(), Scala.seq(joinKeys), scan);
        pruned.copyTagsFrom(scan);
        return pruned;
    }
}
