package dev.winnow;

import static dev.winnow.OperandParser.nullable;
import static dev.winnow.Predicate.not;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.Lexer.Kind;
import dev.winnow.Predicate.Constant;
import dev.winnow.Predicate.Operator;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A recursive-descent parser of SQL predicates. */
final class PredicateParser {
    /** The functions that are tests by themselves. */
    private static final List<String> TESTS =
            List.of("array_contains", "map_contains_key", "contains", "startswith", "endswith", "has_token");

    private final Lexer lexer;
    private final OperandParser operands;
    private int depth;

    PredicateParser(String sql) {
        this(sql, List.of());
    }

    PredicateParser(String sql, List<? extends @Nullable Object> parameters) {
        lexer = new Lexer(sql, parameters);
        operands = new OperandParser(lexer);
    }

    Predicate predicate() {
        Predicate predicate = disjunction();
        if (lexer.kind() != Kind.END) {
            throw lexer.expected("an operator, AND, OR or the end");
        }
        return predicate;
    }

    List<ColumnPath> paths() {
        List<ColumnPath> paths = new ArrayList<>();
        do {
            paths.add(operands.column());
        } while (lexer.accept(","));
        if (lexer.kind() != Kind.END) {
            throw lexer.expected("a comma or the end");
        }
        return paths;
    }

    ColumnPath path() {
        ColumnPath path = operands.column();
        if (lexer.kind() != Kind.END) {
            throw lexer.expected("the end");
        }
        return path;
    }

    private Predicate disjunction() {
        List<Predicate> arms = new ArrayList<>();
        do {
            arms.add(conjunction());
        } while (lexer.accept("OR"));
        return arms.size() == 1 ? arms.get(0) : new Predicate.Or(arms);
    }

    private Predicate conjunction() {
        List<Predicate> parts = new ArrayList<>();
        do {
            parts.add(negation());
        } while (lexer.accept("AND"));
        return parts.size() == 1 ? parts.get(0) : new Predicate.And(parts);
    }

    private Predicate negation() {
        if (!lexer.is("NOT") && !lexer.is("(")) {
            return test();
        }
        if (++depth > Predicate.MAX_DEPTH) {
            throw lexer.error(lexer.position(), "it may nest at most " + Predicate.MAX_DEPTH + " deep; flatten it");
        }
        Predicate predicate;
        if (lexer.accept("NOT")) {
            predicate = not(negation());
        } else {
            lexer.expect("(");
            predicate = disjunction();
            lexer.expect(")");
        }
        depth--;
        return predicate;
    }

    private Predicate test() {
        int position = lexer.position();
        for (String function : TESTS) {
            if (lexer.is(function)) {
                String word = lexer.take();
                return lexer.accept("(") ? call(function) : testOf(operands.afterWord(word, position), position);
            }
        }
        return testOf(operands.operand(), position);
    }

    /** The rest of one of the {@link #TESTS}, after its opening parenthesis. */
    private Predicate call(String function) {
        ColumnPath column = operands.column();
        lexer.expect(",");
        Predicate test = switch (function) {
            case "array_contains" -> new Predicate.Contains(column, operands.literal());
            case "map_contains_key" ->
                new Predicate.Contains(column.then(new ColumnPath.Name("key")), operands.literal());
            case "has_token" -> new Predicate.HasToken(column, text());
            case "contains" -> Predicate.Like.around(column, "%", text(), "%");
            case "startswith" -> Predicate.Like.around(column, "", text(), "%");
            default -> Predicate.Like.around(column, "%", text(), "");
        };
        lexer.expect(")");
        return test;
    }

    private String text() {
        int position = lexer.position();
        if (operands.literal() instanceof String text) {
            return text;
        }
        throw lexer.error(position, "expected text in single quotes");
    }

    private Predicate testOf(Object left, int position) {
        if (lexer.accept("IS")) {
            boolean negated = lexer.accept("NOT");
            return negateIf(negated, is(left));
        }
        boolean negated = lexer.accept("NOT");
        if (lexer.accept("IN")) {
            return negateIf(negated, in(left));
        }
        if (lexer.accept("BETWEEN")) {
            Predicate atLeast = not(compare(left, Operator.LESS));
            lexer.expect("AND");
            return negateIf(negated, atLeast.and(not(compare(left, Operator.GREATER))));
        }
        if (lexer.accept("LIKE")) {
            return negateIf(negated, like(operands.column(left, position)));
        }
        if (lexer.accept("ILIKE")) {
            return negateIf(negated, like(operands.column(left, position)).ignoringCase());
        }
        if (lexer.accept("RLIKE") || lexer.accept("REGEXP")) {
            return negateIf(negated, new Predicate.Rlike(operands.column(left, position), text()));
        }
        if (negated) {
            throw lexer.expected("IN, BETWEEN, LIKE, ILIKE or RLIKE");
        }
        return comparison(left);
    }

    private Predicate comparison(Object left) {
        if (lexer.accept("=") || lexer.accept("==")) {
            return compare(left, Operator.EQUAL);
        }
        if (lexer.accept("<>") || lexer.accept("!=")) {
            return not(compare(left, Operator.EQUAL));
        }
        if (lexer.accept("<=>")) {
            return compare(left, Operator.EQUAL_NULL_SAFE);
        }
        if (lexer.accept("<")) {
            return compare(left, Operator.LESS);
        }
        if (lexer.accept(">=")) {
            return not(compare(left, Operator.LESS));
        }
        if (lexer.accept(">")) {
            return compare(left, Operator.GREATER);
        }
        if (lexer.accept("<=")) {
            return not(compare(left, Operator.GREATER));
        }
        if (left instanceof ColumnPath || left instanceof Boolean || nullable(left) == null) {
            return compare(left, Operator.EQUAL, true, lexer.position());
        }
        throw lexer.expected("an operator");
    }

    private Predicate is(Object left) {
        if (lexer.accept("DISTINCT")) {
            lexer.expect("FROM");
            return not(compare(left, Operator.EQUAL_NULL_SAFE));
        }
        if (!lexer.is("NULL") && !lexer.is("TRUE") && !lexer.is("FALSE")) {
            throw lexer.expected("NULL, TRUE, FALSE or DISTINCT FROM");
        }
        return compare(left, Operator.EQUAL_NULL_SAFE);
    }

    private Predicate in(Object left) {
        int position = lexer.position();
        lexer.expect("(");
        List<@Nullable Object> values = new ArrayList<>();
        do {
            if (values.size() == Predicate.MAX_LIST_LENGTH) {
                throw lexer.error(position, "a list may have at most " + values.size() + " values; split it");
            }
            Object value = operands.literal();
            if (value instanceof List<?> many) {
                values.addAll(many);
            } else {
                values.add(value);
            }
        } while (lexer.accept(","));
        lexer.expect(")");
        if (left instanceof ColumnPath column) {
            return new Predicate.In(column, values);
        }
        return new Predicate.Or(values.stream()
                .map(value -> fold(nullable(left), Operator.EQUAL, value, position))
                .toList());
    }

    private Predicate.Like like(ColumnPath column) {
        String pattern = operands.string("a pattern in single quotes");
        if (!lexer.accept("ESCAPE")) {
            return new Predicate.Like(column, pattern, '\\');
        }
        int position = lexer.position();
        String escape = operands.string("an escape character in single quotes");
        if (escape.length() != 1) {
            throw lexer.error(position, "ESCAPE takes one character");
        }
        return new Predicate.Like(column, pattern, escape.charAt(0));
    }

    private Predicate compare(Object left, Operator operator) {
        int position = lexer.position();
        Object right = operands.operand();
        return compare(left, operator, right, position);
    }

    private Predicate compare(Object left, Operator operator, Object right, int position) {
        if (left instanceof ColumnPath column) {
            if (right instanceof ColumnPath) {
                throw lexer.error(position, "a column can only be compared with a value; strings take single quotes");
            }
            return new Predicate.Comparison(column, operator, nullable(right));
        }
        if (right instanceof ColumnPath column) {
            Operator mirrored = switch (operator) {
                case LESS -> Operator.GREATER;
                case GREATER -> Operator.LESS;
                default -> operator;
            };
            return new Predicate.Comparison(column, mirrored, nullable(left));
        }
        return fold(nullable(left), operator, nullable(right), position);
    }

    private Predicate fold(@Nullable Object left, Operator operator, @Nullable Object right, int position) {
        if (left == null || right == null) {
            return new Constant(operator == Operator.EQUAL_NULL_SAFE ? left == null && right == null : null);
        }
        int order;
        if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
            order = a.compareTo(b);
        } else if (left instanceof String a && right instanceof String b) {
            order = Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));
        } else if (left instanceof Boolean a && right instanceof Boolean b) {
            order = a.compareTo(b);
        } else {
            throw lexer.error(
                    position, "constants compare only as two numbers, strings or booleans; names take double quotes");
        }
        return new Constant(
                switch (operator) {
                    case LESS -> order < 0;
                    case GREATER -> order > 0;
                    default -> order == 0;
                });
    }

    private static Predicate negateIf(boolean negated, Predicate predicate) {
        return negated ? not(predicate) : predicate;
    }
}
