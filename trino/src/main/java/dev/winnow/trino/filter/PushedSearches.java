package dev.winnow.trino.filter;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;

import dev.winnow.ColumnPath;
import dev.winnow.Predicate;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.VarcharType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tests that look inside strings. For an engine, the core keeps every row that any engine's function
 * could match, so it does no harm that Trino's functions differ from Winnow's.
 */
record PushedSearches(Map<String, ColumnHandle> columns) {
    /** The paths that Trino and the core read alike. To Trino, a name such as 01 is also a position. */
    private static final Pattern JSON_PATH =
            Pattern.compile("\\$(\\.[\\p{L}_][\\p{L}\\w]*|\\[(0|[1-9]\\d{0,8})]|\\[\"[\\p{L}_@$][^\"\\\\]*\"]){0,100}");

    /** A column, and the functions that are applied to it. */
    record Operand(ColumnHandle column, List<ColumnPath.Call> calls) {
        Operand then(ColumnPath.Call call) {
            return new Operand(
                    column, Stream.concat(calls.stream(), Stream.of(call)).toList());
        }

        Filter where(Function<ColumnPath, Predicate> test) {
            return new Filter.Search(column, calls, test);
        }
    }

    /** Empty unless the call is a search that is understood. */
    Optional<Filter> filter(Call call) {
        List<ConnectorExpression> arguments = call.getArguments();
        if (arguments.size() < 2 || call.getFunctionName().getCatalogSchema().isPresent()) {
            return Optional.empty();
        }
        ConnectorExpression first = arguments.getFirst();
        ConnectorExpression second = arguments.get(1);
        return switch (call.getFunctionName().getName()) {
            case "$like" -> like(arguments);
            case "regexp_like" -> test(first, second, Predicate.Rlike::new);
            case "starts_with" -> test(first, second, (path, text) -> Predicate.Like.around(path, "", text, "%"));
            case "$greater_than" -> found(first, second);
            case "$less_than" -> found(second, first);
            case "$equal" -> oneOf(first, List.of(second));
            case "$in" ->
                second instanceof Call list && is(list, "$array")
                        ? oneOf(first, list.getArguments())
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    /** Only a set of strings says anything about the values from which a column is computed. */
    static Filter oneOf(ComputedColumn column, Domain domain) {
        if (domain.isNullAllowed() || !domain.getValues().isDiscreteSet()) {
            return Filter.TRUE;
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Object value : domain.getValues().getDiscreteSet()) {
            values.add(string(new Constant(value, domain.getType())).orElse(null));
        }
        return values.contains(null)
                ? Filter.TRUE
                : new Filter.Search(column.base(), column.calls(), path -> new Predicate.In(path, values));
    }

    private Optional<Filter> like(List<ConnectorExpression> arguments) {
        if (arguments.size() == 2) {
            // Without ESCAPE, a backslash is an ordinary character.
            return test(
                    arguments.get(0),
                    arguments.get(1),
                    (path, text) -> new Predicate.Like(path, text.replace("\\", "\\\\"), '\\'));
        }
        return string(arguments.get(2))
                .filter(escape -> escape.length() == 1)
                .flatMap(escape -> test(
                        arguments.get(0),
                        arguments.get(1),
                        (path, text) -> new Predicate.Like(path, text, escape.charAt(0))));
    }

    /** strpos(c, 'text') > 0 is how Trino spells contains. */
    private Optional<Filter> found(ConnectorExpression position, ConnectorExpression limit) {
        return position instanceof Call call
                        && is(call, "strpos")
                        && call.getArguments().size() == 2
                        && limit instanceof Constant constant
                        && constant.getValue() instanceof Long least
                        && least >= 0
                ? test(
                        call.getArguments().get(0),
                        call.getArguments().get(1),
                        (path, text) -> Predicate.Like.around(path, "%", text, "%"))
                : Optional.empty();
    }

    private Optional<Filter> test(
            ConnectorExpression operand, ConnectorExpression argument, BiFunction<ColumnPath, String, Predicate> test) {
        return text(operand)
                .flatMap(found -> string(argument).map(text -> found.where(path -> test.apply(path, text))));
    }

    private Optional<Filter> oneOf(ConnectorExpression operand, List<ConnectorExpression> list) {
        ConnectorExpression inner = operand instanceof Call cast && is(cast, "$cast")
                ? cast.getArguments().getFirst()
                : operand;
        boolean numbers = (operand.getType().equals(BIGINT) || operand.getType().equals(INTEGER))
                && inner instanceof Call json
                && is(json, "json_extract_scalar");
        Optional<Operand> found = text(numbers ? inner : operand).filter(function -> !function.calls.isEmpty());
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; found.isPresent() && i < list.size(); i++) {
            Object value = numbers && list.get(i) instanceof Constant constant
                    ? constant.getValue()
                    : string(list.get(i)).orElse(null);
            if (value == null) {
                return Optional.empty();
            }
            values.add(value);
        }
        return found.map(function -> function.where(path -> new Predicate.In(path, values)));
    }

    Optional<Operand> text(ConnectorExpression expression) {
        if (!(expression.getType() instanceof VarcharType type)) {
            return Optional.empty();
        }
        if (expression instanceof Variable variable && columns.containsKey(variable.getName())) {
            ColumnHandle column = columns.get(variable.getName());
            return Optional.of(
                    column instanceof ComputedColumn computed
                            ? new Operand(computed.base(), computed.calls())
                            : new Operand(column, List.of()));
        }
        if (!(expression instanceof Call call) || call.getArguments().isEmpty()) {
            return Optional.empty();
        }
        Optional<Operand> inner = text(call.getArguments().getFirst());
        if (is(call, "json_extract_scalar")) {
            return string(call.getArguments().getLast())
                    .filter(JSON_PATH.asMatchPredicate())
                    .flatMap(path -> inner.map(operand ->
                            operand.then(new ColumnPath.Call(ColumnPath.Call.Function.GET_JSON_OBJECT, path))));
        }
        if (is(call, "$cast")) {
            // A cast to a length would cut the value.
            return inner.filter(_ -> type.isUnbounded());
        }
        return Stream.of(ColumnPath.Call.LOWER, ColumnPath.Call.UPPER, ColumnPath.Call.TRIM)
                .filter(function -> is(call, function.function().toString())
                        && call.getArguments().size() == 1)
                .findFirst()
                .flatMap(function -> inner.map(operand -> operand.then(function)));
    }

    private static boolean is(Call call, String builtIn) {
        return call.getFunctionName().equals(new FunctionName(builtIn));
    }

    private static Optional<String> string(ConnectorExpression expression) {
        return expression instanceof Constant constant
                        && constant.getType() instanceof VarcharType
                        && constant.getValue() instanceof Slice text
                        && Slices.utf8Slice(text.toStringUtf8()).equals(text)
                ? Optional.of(text.toStringUtf8())
                : Optional.empty();
    }
}
