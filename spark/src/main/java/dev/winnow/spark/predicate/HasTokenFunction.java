package dev.winnow.spark.predicate;

import dev.winnow.UsageException;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.TextFunctions;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple3;
import scala.runtime.AbstractFunction2;

/** The SQL function {@code has_token(string, text)}. */
public final class HasTokenFunction extends AbstractFunction2<@Nullable String, @Nullable String, @Nullable Boolean>
        implements Serializable {
    private static final long serialVersionUID = 1;
    private static final String NAME = "has_token";
    private static final HasTokenFunction INSTANCE = new HasTokenFunction();

    public static void register(SparkSessionExtensions extensions) {
        extensions.injectFunction(new Tuple3<>(
                new FunctionIdentifier(NAME),
                new ExpressionInfo(HasTokenFunction.class.getName(), NAME),
                arguments -> call(Scala.list(arguments))));
    }

    private static Expression call(List<Expression> arguments) {
        if (arguments.size() != 2) {
            throw new UsageException(
                    NAME + " takes a string and the text to find in it, not " + arguments.size() + " arguments.");
        }
        List<Expression> strings = arguments.stream()
                .<Expression>map(argument -> new Cast(argument, DataTypes.StringType, Option.empty()))
                .toList();
        return new ScalaUDF(
                INSTANCE,
                DataTypes.BooleanType,
                Scala.seq(strings),
                Scala.seq(List.of()),
                Option.empty(),
                Option.apply(NAME),
                true,
                true);
    }

    public static boolean isCall(Expression expression) {
        return expression instanceof ScalaUDF call && call.function() instanceof HasTokenFunction;
    }

    @Override
    public @Nullable Boolean apply(@Nullable String value, @Nullable String token) {
        return (value == null || token == null) ? null : TextFunctions.hasToken(value, token);
    }
}
