package dev.winnow.spark.scan;

import dev.winnow.spark.tree.Scala;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * What the plans of MERGE add to a join. The index only leaves out rows that the join would drop. The filter by which the
 * table format looks for conflicting commits is the statement's own, and is never touched.
 */
final class RowChanges {
    private RowChanges() {}

    /** Whether a row that is left out below a node changes nothing that matters about the others. */
    static boolean ignoresMissingRows(LogicalPlan node) {
        return CatalystExpressions.isDeterministic(node) || numbersTargetRows(node);
    }

    /** A MERGE numbers its target's rows only to tell whether one of them has matched twice. */
    private static boolean numbersTargetRows(LogicalPlan node) {
        return node instanceof Project project
                && isTarget(project.child())
                && Scala.list(project.expressions()).stream()
                        .allMatch(column -> column.deterministic()
                                || (column instanceof Alias alias
                                        && alias.child() instanceof MonotonicallyIncreasingID));
    }

    private static boolean isTarget(LogicalPlan node) {
        return node instanceof Filter || node instanceof Project
                ? isTarget(node.children().head())
                : node instanceof DataSourceV2ScanRelation scan
                        && scan.relation().table() instanceof RowLevelOperationTable;
    }
}
