package dev.winnow.trino.filter;

import static io.trino.spi.expression.StandardFunctions.AND_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.ARRAY_CONSTRUCTOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.BETWEEN_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IN_PREDICATE_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IS_NULL_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.OR_FUNCTION_NAME;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the filter above a scan. It has what a connector's table handle lacks: long IN lists, which Hive's
 * compacts to a range, and ORs of several columns. Whatever is not understood, such as a negation, is true.
 */
public final class PushedExpressions {
    private static final FunctionName CONTAINS = new FunctionName("contains");

    private static final Map<FunctionName, BiFunction<Type, Object, Range>> COMPARISONS = Map.of(
            EQUAL_OPERATOR_FUNCTION_NAME, Range::equal,
            LESS_THAN_OPERATOR_FUNCTION_NAME, Range::lessThan,
            LESS_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME, Range::lessThanOrEqual,
            GREATER_THAN_OPERATOR_FUNCTION_NAME, Range::greaterThan,
            GREATER_THAN_OR_EQUAL_OPERATOR_FUNCTION_NAME, Range::greaterThanOrEqual);

    private final Map<String, ColumnHandle> columns;

    private PushedExpressions(Map<String, ColumnHandle> columns) {
        this.columns = columns;
    }

    /** The columns are those of the expression's variables that are stored in the files. */
    public static Filter filter(ConnectorExpression expression, Map<String, ColumnHandle> columns) {
        return new PushedExpressions(columns).filter(expression);
    }

    private Filter filter(ConnectorExpression expression) {
        if (!(expression instanceof Call call) || call.getArguments().isEmpty()) {
            return Filter.TRUE;
        }
        FunctionName name = call.getFunctionName();
        List<ConnectorExpression> arguments = call.getArguments();
        if (name.equals(AND_FUNCTION_NAME) || name.equals(OR_FUNCTION_NAME)) {
            List<Filter> parts = arguments.stream().map(this::filter).toList();
            return name.equals(AND_FUNCTION_NAME) ? Filter.all(parts) : Filter.any(parts);
        }
        Optional<Filter> search = new PushedSearches(columns).filter(call);
        if (search.isPresent()) {
            return search.get();
        }
        // Trino's optimizer puts the column first.
        return arguments.getFirst() instanceof Variable variable && columns.containsKey(variable.getName())
                ? test(
                        name,
                        columns.get(variable.getName()),
                        variable.getType(),
                        arguments.subList(1, arguments.size()))
                : Filter.TRUE;
    }

    private static Filter test(FunctionName name, ColumnHandle column, Type type, List<ConnectorExpression> operands) {
        if (name.equals(CONTAINS) && type instanceof ArrayType list) {
            Object element = value(operands.getFirst(), list.getElementType());
            return element == null ? Filter.TRUE : new Filter.Contains(column, element);
        }
        if (!type.isOrderable() || !type.getTypeParameters().isEmpty()) {
            return Filter.TRUE;
        }
        if (name.equals(IS_NULL_FUNCTION_NAME)) {
            return Filter.values(column, Domain.onlyNull(type));
        }
        if (name.equals(BETWEEN_FUNCTION_NAME)) {
            return Filter.all(List.of(
                    compare(column, type, Range::greaterThanOrEqual, operands.get(0)),
                    compare(column, type, Range::lessThanOrEqual, operands.get(1))));
        }
        if (name.equals(IN_PREDICATE_FUNCTION_NAME)
                && operands.getFirst() instanceof Call list
                && list.getFunctionName().equals(ARRAY_CONSTRUCTOR_FUNCTION_NAME)) {
            return in(column, type, list.getArguments());
        }
        BiFunction<Type, Object, Range> comparison = COMPARISONS.get(name);
        return comparison == null ? Filter.TRUE : compare(column, type, comparison, operands.getFirst());
    }

    private static Filter compare(
            ColumnHandle column, Type type, BiFunction<Type, Object, Range> comparison, ConnectorExpression operand) {
        Object value = value(operand, type);
        return value == null
                ? Filter.TRUE
                : Filter.values(column, Domain.create(ValueSet.ofRanges(comparison.apply(type, value)), false));
    }

    private static Filter in(ColumnHandle column, Type type, List<ConnectorExpression> list) {
        List<Object> values = new ArrayList<>(list.size());
        for (ConnectorExpression item : list) {
            Object value = value(item, type);
            if (value != null) {
                values.add(value);
            } else if (!(item instanceof Constant constant && constant.getValue() == null)) {
                // Only NULL can be left out: it equals nothing.
                return Filter.TRUE;
            }
        }
        return Filter.values(column, Domain.create(ValueSet.copyOf(type, values), false));
    }

    /** Null unless it is a constant of this type that a domain can hold. */
    private static @Nullable Object value(ConnectorExpression expression, Type type) {
        Object value =
                expression instanceof Constant constant && constant.getType().equals(type) ? constant.getValue() : null;
        return value == null || TypeUtils.isFloatingPointNaN(type, value) ? null : value;
    }
}
