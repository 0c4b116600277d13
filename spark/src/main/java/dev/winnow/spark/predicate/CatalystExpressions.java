package dev.winnow.spark.predicate;

import dev.winnow.spark.tree.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;

/** Takes Catalyst's expressions apart. */
public final class CatalystExpressions {
    private CatalystExpressions() {}

    /** The operands of a chain of ANDs or of ORs, found without recursion, since a chain nests once for each link. */
    static List<Expression> operands(Expression root, Class<? extends Expression> operator) {
        List<Expression> operands = new ArrayList<>();
        Deque<Expression> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            Expression next = pending.pop();
            if (operator.isInstance(next)) {
                pending.push(next.children().last());
                pending.push(next.children().head());
            } else {
                operands.add(next);
            }
        }
        return operands;
    }

    public static List<Expression> conjuncts(Expression condition) {
        return operands(condition, And.class);
    }

    public static boolean isDeterministic(QueryPlan<?> node) {
        return Scala.list(node.expressions()).stream().allMatch(Expression::deterministic);
    }
}
