package dev.winnow.spark.tree;

import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.IndexedSeq;

/** The method of an expression whose parameter type is that of Scala 2.13. */
public abstract class LeafExpressionShim extends Expression {
    @Override
    public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return this;
    }
}
