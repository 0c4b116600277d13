package dev.winnow.spark.rule;

import dev.winnow.spark.predicate.CatalystExpressions;
import dev.winnow.spark.tree.Scala;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.runtime.BoxedUnit;

/** The parts that a query has more than once. Spark runs such a part once, but only as long as its copies stay equal. */
final class Repeats {
    private final Map<LogicalPlan, Integer> counts = new HashMap<>();
    private final Set<LogicalPlan> pruning = new HashSet<>();
    private final LogicalPlan query;

    Repeats(LogicalPlan query) {
        this.query = query;
    }

    /** How often the query has this part, with its subqueries. */
    int count(LogicalPlan part) {
        survey();
        return counts.getOrDefault(key(part), 0);
    }

    /** Whether this part is in a side of a join that Spark has copied, to prune the other side's partitions by. */
    boolean prunesPartitions(LogicalPlan part) {
        survey();
        return pruning.contains(key(part));
    }

    /** Put off, since only a query that joins an indexed table asks. */
    private void survey() {
        if (counts.isEmpty()) {
            add(query, false);
        }
    }

    private void add(LogicalPlan node, boolean copied) {
        if (copied) {
            pruning.add(key(node));
        } else {
            counts.merge(key(node), 1, Integer::sum);
        }
        // A filter that only prunes has its child's key, and the child must not count twice.
        LogicalPlan same = withoutPruning(node);
        Scala.list(same.children()).forEach(child -> add(child, copied));
        for (Expression expression : Scala.list(node.expressions())) {
            expression.foreach(part -> {
                if (part instanceof SubqueryExpression subquery) {
                    add(subquery.plan(), copied || part instanceof DynamicPruningSubquery);
                }
                return BoxedUnit.UNIT;
            });
        }
    }

    private static LogicalPlan key(LogicalPlan part) {
        return allWithoutPruning(part).canonicalized();
    }

    /** Spark drops the pruning that it finds no use for, and parts that differ only by it are then equal. */
    private static LogicalPlan allWithoutPruning(LogicalPlan node) {
        return withoutPruning(node.mapChildren(Repeats::allWithoutPruning));
    }

    private static LogicalPlan withoutPruning(LogicalPlan node) {
        if (!(node instanceof Filter filter) || !filter.condition().exists(DynamicPruning.class::isInstance)) {
            return node;
        }
        return CatalystExpressions.conjuncts(filter.condition()).stream()
                .filter(test -> !(test instanceof DynamicPruning))
                .reduce(And::new)
                .<LogicalPlan>map(rest -> new Filter(rest, filter.child()))
                .orElse(filter.child());
    }
}
