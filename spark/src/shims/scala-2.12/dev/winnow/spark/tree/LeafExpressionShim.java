package dev.winnow.spark.tree;

import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.IndexedSeq;

/** The method of an expression whose parameter type is that of Scala 2.12. */
public abstract class LeafExpressionShim extends Expression {
    @Override
    public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return this;
    }
}
