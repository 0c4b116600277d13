package dev.winnow.spark.sql;

import dev.winnow.spark.spi.Tokens;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.internal.VariableSubstitution;

/** Takes Winnow's statements, and hands every other call to Spark's parser as it came. */
public final class WinnowParser implements InvocationHandler {
    private static final List<String> EXPLAIN_MODES = List.of("extended", "codegen", "cost", "formatted");

    private final SparkSession session;
    private final ParserInterface spark;

    private WinnowParser(SparkSession session, ParserInterface spark) {
        this.session = session;
        this.spark = spark;
    }

    /** A proxy, because each Spark line adds methods to the interface. */
    public static ParserInterface around(SparkSession session, ParserInterface spark) {
        return (ParserInterface) Proxy.newProxyInstance(
                ParserInterface.class.getClassLoader(),
                new Class<?>[] {ParserInterface.class},
                new WinnowParser(session, spark));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (!method.getName().startsWith("parsePlan")) {
            return delegate(method, arguments);
        }
        String text = new VariableSubstitution().substitute((String) arguments[0]);
        Tokens tokens = new Tokens(text);
        // With those words it is Spark's own ANALYZE TABLE that is explained.
        if (tokens.at("EXPLAIN", "ANALYZE") && !tokens.has("COMPUTE", "STATISTICS")) {
            int end = text.offsetByCodePoints(0, tokens.peek(1).getStopIndex() + 1);
            Object[] query = arguments.clone();
            // Blanks in place of the two words keep the positions in error messages right.
            query[0] = text.substring(0, end).replaceAll("\\S", " ") + text.substring(end);
            LogicalPlan plan = (LogicalPlan) delegate(method, query);
            // Explaining must not drop or write anything. For any other statement the words are Spark's syntax error.
            // A legacy setting lets the grammar take the start of a statement for a query, so the plan counts too.
            boolean reads = isQuery((String) query[0])
                    && !plan.exists(node -> node instanceof Command || node instanceof ParsedStatement);
            return reads ? new ExplainAnalyze(plan) : delegate(method, arguments);
        }
        String mode = tokens.accept("EXPLAIN") ? "simple" : null;
        if (mode != null) {
            mode = EXPLAIN_MODES.stream().filter(tokens::accept).findFirst().orElse(mode);
        }
        LogicalPlan ours = new StatementParser(tokens, session, spark).parse();
        if (ours == null) {
            return SetSecret.inPlaceOf((LogicalPlan) delegate(method, arguments));
        }
        return mode == null ? ours : new ExplainCommand(ours, ExplainMode.fromString(mode));
    }

    /**
     * By Spark's own grammar, since Iceberg's parser takes any statement for a query. A plan alone does not tell: that of {@code
     * INSERT INTO IDENTIFIER('t')} is not a command until it is analyzed, and analysis runs {@code EXECUTE IMMEDIATE}.
     */
    private static boolean isQuery(String text) {
        // The rule for a query allows no closing semicolon.
        Tokens tokens = new Tokens(text);
        while (!tokens.atEnd() && !tokens.at(";")) {
            tokens.next();
        }
        ParserInterface plain = new SparkSqlParser();
        try {
            plain.parseQuery(text.substring(0, tokens.offset(tokens.peek(0))));
            return true;
        } catch (ParseException e) {
            return false;
        }
    }

    private Object delegate(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(spark, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
