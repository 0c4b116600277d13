package dev.winnow.spark.rule;

import dev.winnow.spark.lake.DeltaTables;
import dev.winnow.spark.predicate.CatalystExpressions;
import dev.winnow.spark.tree.Scala;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * What the plans of MERGE add to a join. The index only leaves out rows that the join would drop. The filter by which the
 * table format looks for conflicting commits is the statement's own, and is never touched.
 */
final class RowChanges {
    private static final String DELTAS_ROW_ID = "_row_id_";

    private RowChanges() {}

    /** Whether a row that is left out below a node changes nothing that matters about the others. */
    static boolean ignoresMissingRows(LogicalPlan node) {
        return CatalystExpressions.isDeterministic(node) || numbersTargetRows(node);
    }

    /** A MERGE numbers its target's rows only to tell whether one of them has matched twice. Delta's also notes their files. */
    private static boolean numbersTargetRows(LogicalPlan node) {
        return node instanceof Project project
                && isTarget(
                        project.child(),
                        Scala.list(project.output()).stream()
                                .anyMatch(column -> column.name().equals(DELTAS_ROW_ID)))
                && Scala.list(project.expressions()).stream()
                        .allMatch(column -> column.deterministic()
                                || (column instanceof Alias alias
                                        && (alias.child() instanceof MonotonicallyIncreasingID
                                                || alias.child() instanceof InputFileName)));
    }

    private static boolean isTarget(LogicalPlan node, boolean ofDelta) {
        if (node instanceof Filter || node instanceof Project) {
            return isTarget(node.children().head(), ofDelta);
        }
        return node instanceof LogicalRelation table
                ? ofDelta
                        && table.relation() instanceof HadoopFsRelation files
                        && DeltaTables.isChosenByCommand(files.location())
                : node instanceof DataSourceV2ScanRelation scan
                        && scan.relation().table() instanceof RowLevelOperationTable;
    }

    /** The same rows. Delta's MERGE counts those of its source, and must not count them again when they give their keys. */
    static LogicalPlan withoutCounters(LogicalPlan source) {
        return source.deterministic()
                ? source
                : source.mapChildren(RowChanges::withoutCounters).mapExpressions(RowChanges::uncounted);
    }

    private static Expression uncounted(Expression expression) {
        return DeltaTables.isCounter(expression)
                ? uncounted(expression.children().head())
                : expression.mapChildren(RowChanges::uncounted);
    }
}
