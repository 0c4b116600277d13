package dev.winnow.spark.predicate;

import dev.winnow.spark.tree.CaseClass;
import dev.winnow.spark.tree.LeafExpressionShim;
import dev.winnow.spark.tree.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveExecutionContext;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.concurrent.Await;
import scala.concurrent.Future;
import scala.concurrent.duration.Duration;

/**
 * The keys of a join's side that Spark shuffles, because it cannot tell beforehand that the side is small. The scan of
 * the other side waits for that shuffle, and reads the keys from it if they are few. They are thus the very keys that
 * the join will see, and nothing runs twice.
 */
public final class ShuffledKeys extends LeafExpressionShim implements CaseClass, Serializable {
    private static final long serialVersionUID = 1;

    /** The keys of a larger shuffle might not fit on the driver. */
    private static final long MAX_BYTES = 64 << 20;

    private final transient Side side;
    private final DataType type;

    /** Kept, since the filter is translated for each schema of the files. */
    private transient @Nullable List<@Nullable Object> keys;

    /**
     * A shuffle of the query.
     *
     * @param shuffle in its canonical form, which its stage has too
     * @param key bound to the positions of the shuffle's columns
     */
    public record Side(AdaptiveExecutionContext query, SparkPlan shuffle, Expression key) {
        @Override
        public String toString() {
            return "the shuffled keys";
        }
    }

    public ShuffledKeys(Side side) {
        this.side = side;
        type = side.key.dataType();
    }

    /** Waits for the shuffle. Adaptive execution has made its stage by now, unless that waits for other stages. */
    List<@Nullable Object> await(long maxKeys) throws NotUnderstood {
        List<? extends SparkPlan> made = Scala.list(side.query.stageCache().values()).stream()
                .filter(each -> each.canonicalized().equals(side.shuffle))
                .toList();
        // Equal shuffles share one stage. If they do not, there is no telling which is this join's.
        if (made.size() != 1 || !(made.get(0) instanceof ShuffleQueryStageExec stage)) {
            throw new NotUnderstood("the join's other side, which has the keys, runs after this scan");
        }
        try {
            Future<Object> done = stage.materialize();
            Await.ready(done, Duration.Inf());
            // A failure of that stage is the query's to report.
            if (done.value().get().isFailure()) {
                throw new NotUnderstood("the join's other side, which has the keys, failed or was cancelled");
            }
        } catch (InterruptedException | TimeoutException e) {
            Thread.currentThread().interrupt();
            throw new NotUnderstood("the query was interrupted");
        }
        Statistics size = stage.getRuntimeStatistics();
        if (size.rowCount().get().longValue() > maxKeys || size.sizeInBytes().longValue() > MAX_BYTES) {
            throw new NotUnderstood(
                    "the other side of the join has more rows than spark.winnow.join.maxKeys, or more than "
                            + (MAX_BYTES >> 20) + " MB");
        }
        return keys(stage);
    }

    private synchronized List<@Nullable Object> keys(ShuffleQueryStageExec stage) {
        if (keys == null) {
            NamedExpression column = new Alias(
                    side.key,
                    "key",
                    NamedExpression.newExprId(),
                    Scala.seq(List.of()),
                    Option.empty(),
                    Scala.seq(List.of()));
            Set<@Nullable Object> distinct = new HashSet<>();
            for (InternalRow row :
                    new CoalesceExec(1, new ProjectExec(Scala.seq(List.of(column)), stage)).executeCollect()) {
                distinct.add(row.get(0, type));
            }
            keys = new ArrayList<>(distinct);
        }
        return keys;
    }

    @Override
    public scala.collection.immutable.List<Expression> children() {
        return Scala.seq(List.of());
    }

    @Override
    public Object eval(InternalRow row) {
        throw new UnsupportedOperationException("only a scan's plan uses " + this);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode unused) {
        throw new UnsupportedOperationException("only a scan's plan uses " + this);
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public List<Object> arguments() {
        return Collections.singletonList(side);
    }

    @Override
    public String toString() {
        return String.valueOf(side);
    }

    /** Spark shares the shuffle of two scans only if they are equal, and so are pruned by the same keys. */
    @Override
    public boolean equals(Object other) {
        return other instanceof ShuffledKeys that && Objects.equals(side, that.side);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }
}
