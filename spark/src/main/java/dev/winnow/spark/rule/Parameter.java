package dev.winnow.spark.rule;

import dev.winnow.spark.tree.CaseClass;
import dev.winnow.spark.tree.LeafExpressionShim;
import dev.winnow.spark.tree.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.DataType;

/**
 * A whole number, date or timestamp that stays out of the generated code. Spark writes a literal into it, and so
 * compiles a class for each key that is looked up, which takes longer than the lookup.
 */
public final class Parameter extends LeafExpressionShim implements CaseClass, Serializable {
    private static final long serialVersionUID = 1;

    private final Literal literal;

    public Parameter(Literal literal) {
        this.literal = literal;
    }

    /** Replaces the literals that a filter's comparisons and lists hold. Other functions may need theirs. */
    static Expression in(Expression filter) {
        if (filter instanceof And || filter instanceof Or || filter instanceof Not) {
            return filter.mapChildren(Parameter::in);
        }
        return filter instanceof BinaryComparison || filter instanceof In ? filter.mapChildren(Parameter::of) : filter;
    }

    private static Expression of(Expression operand) {
        return operand instanceof Literal literal
                        && (literal.value() instanceof Long || literal.value() instanceof Integer)
                ? new Parameter(literal)
                : operand;
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode unused) {
        String type = CodeGenerator.javaType(dataType());
        String boxed = context.addReferenceObj("parameter", literal.value(), "java.lang.Number");
        String field = context.addMutableState(
                type, "parameter", name -> name + " = " + boxed + "." + type + "Value();", false, true);
        return ExprCode.forNonNullValue(JavaCode.global(field, dataType()));
    }

    @Override
    public scala.collection.immutable.List<Expression> children() {
        return Scala.seq(List.of());
    }

    @Override
    public Object eval(InternalRow row) {
        return literal.value();
    }

    @Override
    public DataType dataType() {
        return literal.dataType();
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public List<Object> arguments() {
        return List.of(literal);
    }

    @Override
    public String sql() {
        return literal.sql();
    }

    @Override
    public String toString() {
        return literal.toString();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Parameter that && literal.equals(that.literal);
    }

    @Override
    public int hashCode() {
        return literal.hashCode();
    }
}
