package dev.winnow.spark.predicate;

import dev.winnow.ColumnPath;
import dev.winnow.Predicate;
import dev.winnow.Predicate.Operator;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.data.Codes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Translates a scan's filters for the files of one schema. The result is true of every row that Spark's filter keeps,
 * and of as few others as can be proven. Negations are pushed down here, so that what is unknown stays true under them.
 */
public final class Filters {
    private static final Predicate ANY_ROW = Predicate.all();

    /** A literal that ends in more spaces has too many spellings to look up. */
    private static final int MAX_PADDING = 255;

    private static final int MAX_PADDED_VALUES = 100_000;

    private final Columns columns;
    private final Consumer<String> notes;
    private final long maxJoinKeys;
    private long literals;

    public Filters(Columns columns, long maxJoinKeys, Consumer<String> notes) {
        this.columns = columns;
        this.maxJoinKeys = maxJoinKeys;
        this.notes = notes;
    }

    /** The filters that are worth planning. Spark adds an IS NOT NULL to nearly every other test. */
    public static List<Expression> of(FileSourceScanExec scan) {
        // Unless it is reused, the scan's copy of a subquery runs apart from the filter's, and may give another value.
        boolean reused = scan.conf().subqueryReuseEnabled();
        return Scala.list(scan.dataFilters()).stream()
                .filter(filter -> !(filter instanceof IsNotNull))
                .filter(filter -> reused || !filter.exists(ScalarSubquery.class::isInstance))
                .toList();
    }

    public Predicate allOf(List<Expression> filters) {
        return junction(filters, true, false, 0);
    }

    /** How many values the results so far hold. */
    public long literals() {
        return literals;
    }

    /** The rows for which the expression may be true, or if negated, false. */
    private Predicate where(Expression expression, boolean negated, int depth) {
        try {
            if (depth > Predicate.MAX_DEPTH / 2) {
                throw new NotUnderstood("it nests too deeply");
            }
            if (expression instanceof Not not) {
                return where(not.child(), !negated, depth + 1);
            }
            if (expression instanceof DynamicPruningExpression keys) {
                return where(keys.child(), negated, depth + 1);
            }
            if (expression instanceof And || expression instanceof Or) {
                List<Expression> operands = CatalystExpressions.operands(expression, expression.getClass());
                boolean all = negated ? expression instanceof Or : expression instanceof And;
                return junction(operands, all, negated, depth + 1);
            }
            return test(expression, negated);
        } catch (NotUnderstood e) {
            String names = Scala.list(expression.references().toSeq()).stream()
                    .map(Attribute::name)
                    .collect(Collectors.joining(", "));
            notes.accept("The index was not used for a test of " + names + ": " + e.getMessage() + ".");
            return ANY_ROW;
        }
    }

    private Predicate junction(List<Expression> operands, boolean all, boolean negated, int depth) {
        List<Predicate> parts = new ArrayList<>();
        for (Expression operand : operands) {
            Predicate part = where(operand, negated, depth);
            if (!part.equals(ANY_ROW)) {
                parts.add(part);
            } else if (!all) {
                return ANY_ROW;
            }
        }
        return parts.isEmpty() ? ANY_ROW : all ? new Predicate.And(parts) : new Predicate.Or(parts);
    }

    private Predicate test(Expression test, boolean negated) throws NotUnderstood {
        if (test instanceof EqualTo equal && equal.right() instanceof ShuffledKeys keys) {
            return oneOf(equal.left(), keys.await(maxJoinKeys), negated);
        }
        if (Searches.isPattern(test)) {
            requirePositive(negated);
            return new Searches(columns).pattern(test);
        }
        if (test instanceof BinaryComparison comparison) {
            return comparison(comparison, negated);
        }
        if (test instanceof In in) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Expression value : Scala.list(in.list())) {
                values.add(constant(value));
            }
            return oneOf(in.value(), values, negated);
        }
        if (test instanceof InSet in) {
            return oneOf(in.child(), Scala.list(in.hset()), negated);
        }
        if (test instanceof InSubqueryExec in && in.values().isDefined()) {
            Object[] keys = in.values().get();
            if (keys.length > maxJoinKeys) {
                throw new NotUnderstood("the join has " + keys.length + " keys, more than spark.winnow.join.maxKeys");
            }
            return oneOf(in.child(), Arrays.asList(keys), negated);
        }
        if (test instanceof IsNull || test instanceof IsNotNull) {
            ColumnPath path =
                    columns.single(test.children().head()).comparable().path();
            return signed(
                    new Predicate.Comparison(path, Operator.EQUAL_NULL_SAFE, null),
                    negated ? test instanceof IsNull : test instanceof IsNotNull);
        }
        if (test instanceof StartsWith starts && constant(starts.right()) instanceof UTF8String prefix) {
            return signed(startsWith(columns.single(starts.left()).comparable().path(), prefix.getBytes()), negated);
        }
        if (test instanceof ArrayContains contains && !negated) {
            ScanColumn elements = columns.elements(contains.left());
            return new Predicate.Contains(elements.path(), elements.exactLiteral(notNull(contains.right())));
        }
        // What is left is either a boolean column, or not understood.
        return oneOf(test, List.of(true), negated);
    }

    private Predicate comparison(BinaryComparison test, boolean negated) throws NotUnderstood {
        boolean flipped = isConstant(test.left());
        Expression operand = flipped ? test.right() : test.left();
        Object value = notNull(flipped ? test.left() : test.right());
        if (test instanceof EqualTo || (test instanceof EqualNullSafe && !negated)) {
            return oneOf(operand, List.of(value), negated);
        }
        ScanColumn column = columns.single(operand).comparable();
        if (test instanceof EqualNullSafe) {
            return Predicate.not(
                    new Predicate.Comparison(column.path(), Operator.EQUAL_NULL_SAFE, column.exactLiteral(value)));
        }
        boolean less = test instanceof LessThan || test instanceof LessThanOrEqual;
        if (!less && !(test instanceof GreaterThan || test instanceof GreaterThanOrEqual)) {
            throw new NotUnderstood("the index cannot follow the expression " + test.prettyName());
        }
        boolean strict = test instanceof LessThan || test instanceof GreaterThan;
        return limit(column, column.literal(value), (less != flipped) != negated, strict != negated);
    }

    private static Predicate limit(ScanColumn column, Object literal, boolean upper, boolean strict) {
        Duration slack = upper ? column.slack() : column.slack().negated();
        Object value = literal instanceof Instant instant ? instant.plus(slack) : literal;
        Operator operator = upper == strict ? Operator.LESS : Operator.GREATER;
        return signed(new Predicate.Comparison(column.path(), operator, value), !strict);
    }

    /** Leaving NULL out of the list keeps all the rows of an IN, and adds to those of a NOT IN. */
    private Predicate oneOf(Expression operand, List<? extends @Nullable Object> values, boolean negated)
            throws NotUnderstood {
        if (negated && values.isEmpty()) {
            throw new NotUnderstood("NOT IN with an empty list keeps every row");
        }
        if (Searches.isFunction(operand)) {
            requirePositive(negated);
            literals += values.size();
            return new Searches(columns).oneOf(operand, values);
        }
        boolean padded =
                operand instanceof StaticInvoke call && call.functionName().equals("readSidePadding") && !negated;
        ScanColumn column =
                columns.single(padded ? operand.children().head() : operand).comparable();
        List<@Nullable Object> stored = new ArrayList<>(values.size());
        for (Object value : values) {
            if (padded && value instanceof UTF8String text) {
                addUnpadded(text.getBytes(), stored);
            } else if (value != null) {
                stored.add(column.literal(value));
            }
        }
        literals += stored.size();
        // Spark's sets of floats may tell 0.0 from -0.0, or NaN from NaN. Its NOT IN can then keep a row
        // that the core's would drop.
        if (negated && (!column.slack().isZero() || (column.isFloat() && hasZeroOrNaN(stored)))) {
            throw new NotUnderstood("a negation of this type cannot rule rows out");
        }
        if (column.slack().isZero() || stored.isEmpty()) {
            return signed(new Predicate.In(column.path(), stored), negated);
        }
        notes.accept("ORC timestamps depend on each executor's time zone, so only minimums and maximums are used.");
        List<Instant> times = stored.stream().map(Instant.class::cast).toList();
        return limit(column, Collections.min(times), false, false)
                .and(limit(column, Collections.max(times), true, false));
    }

    private static void requirePositive(boolean negated) throws NotUnderstood {
        if (negated) {
            throw new NotUnderstood("a negated search cannot rule rows out");
        }
    }

    private static boolean hasZeroOrNaN(List<@Nullable Object> values) {
        return values.stream().anyMatch(value -> value instanceof Double number && (number == 0 || number.isNaN()));
    }

    /** Spark pads a CHAR as it reads it, so the stored value may lack any number of the trailing spaces. */
    private static void addUnpadded(byte[] padded, List<@Nullable Object> into) throws NotUnderstood {
        int shortest = Codes.unpadded(padded, 0, padded.length);
        if (padded.length - shortest > MAX_PADDING || into.size() > MAX_PADDED_VALUES) {
            throw new NotUnderstood("its CHAR values are too many, or end in too many spaces");
        }
        for (int length = shortest; length <= padded.length; length++) {
            into.add(Arrays.copyOf(padded, length));
        }
    }

    private static Predicate startsWith(ColumnPath path, byte[] prefix) {
        Predicate from = Predicate.not(new Predicate.Comparison(path, Operator.LESS, prefix));
        byte[] end = Codes.afterPrefix(prefix);
        return end == null ? from : from.and(new Predicate.Comparison(path, Operator.LESS, end));
    }

    private static Predicate signed(Predicate predicate, boolean negated) {
        return negated ? Predicate.not(predicate) : predicate;
    }

    /** A scan waits for its scalar subqueries before it starts. */
    private static boolean isConstant(Expression expression) {
        return expression instanceof Literal || expression instanceof ScalarSubquery;
    }

    static @Nullable Object constant(Expression expression) throws NotUnderstood {
        if (!isConstant(expression)) {
            throw new NotUnderstood("it does not compare with a constant");
        }
        return expression.eval(InternalRow.empty());
    }

    private static Object notNull(Expression expression) throws NotUnderstood {
        Object value = constant(expression);
        if (value == null) {
            throw new NotUnderstood("it compares with NULL");
        }
        return value;
    }
}
