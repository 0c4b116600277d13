package dev.winnow.spark.rule;

import dev.winnow.spark.tree.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** The constructor that differs in Spark 4.3. */
final class JoinKeysShim {
    private JoinKeysShim() {}

    static Expression subquery(
            Expression key, LogicalPlan source, List<Expression> sourceKeys, int position, boolean onlyInBroadcast) {
        return new DynamicPruningSubquery(
                key,
                source,
                Scala.seq(sourceKeys),
                Scala.seq(List.<Object>of(position)),
                onlyInBroadcast,
                NamedExpression.newExprId(),
                Option.empty(),
                Option.empty());
    }
}
