package dev.winnow;

import dev.winnow.ColumnPath.Call;
import dev.winnow.Lexer.Kind;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Parses the two sides of a comparison: literals and column paths. */
final class OperandParser {
    /** Stands for the literal NULL, so that an operand is never a null reference. */
    static final Object NULL = new Object();

    private static final int MAX_CALLS = 16;

    private static final String FUNCTIONS =
            "the functions are lower, upper, trim, get_json_object, variant_get, contains,"
                    + " startswith, endswith, has_token, array_contains, map_contains_key, map_keys and map_values";

    private final Lexer lexer;
    private int depth;

    OperandParser(Lexer lexer) {
        this.lexer = lexer;
    }

    /** A {@link ColumnPath}, {@link #NULL}, or a value. */
    Object operand() {
        int position = lexer.position();
        if (lexer.kind() == Kind.STRING) {
            return lexer.take();
        }
        if (lexer.kind() == Kind.PARAMETER) {
            Object value = lexer.takeParameter();
            return value == null ? NULL : value;
        }
        if (lexer.accept("-")) {
            return number().negate();
        }
        if (lexer.accept("+") || lexer.kind() == Kind.NUMBER) {
            return number();
        }
        if (lexer.accept("NULL")) {
            return NULL;
        }
        if (lexer.is("TRUE") || lexer.is("FALSE")) {
            return Boolean.valueOf(lexer.take());
        }
        if (lexer.kind() == Kind.QUOTED_NAME) {
            return path();
        }
        if (lexer.kind() != Kind.WORD || lexer.is("AND") || lexer.is("OR")) {
            throw lexer.expected("a column or a value");
        }
        return afterWord(lexer.take(), position);
    }

    /** An operand whose first token, a word, was taken already. */
    Object afterWord(String word, int position) {
        if (lexer.kind() == Kind.STRING) {
            return typedLiteral(word, position);
        }
        if (!lexer.accept("(")) {
            return steps(ColumnPath.named(word));
        }
        if (word.equalsIgnoreCase("map_keys") || word.equalsIgnoreCase("map_values")) {
            ColumnPath map = path();
            lexer.expect(")");
            return map.then(new ColumnPath.Name(word.equalsIgnoreCase("map_keys") ? "key" : "value"));
        }
        return call(word, position);
    }

    static boolean startsWithFunction(String text) {
        return text.contains("(")
                && function(text.substring(0, text.indexOf('(')).strip()) != null;
    }

    private static Call.@Nullable Function function(String name) {
        for (Call.Function function : Call.Function.values()) {
            if (function.name().equalsIgnoreCase(name)) {
                return function;
            }
        }
        return name.equalsIgnoreCase("variant_get") ? Call.Function.GET_JSON_OBJECT : null;
    }

    /** The rest of a function of a string, after its opening parenthesis. */
    private ColumnPath call(String name, int position) {
        Call.Function function = function(name);
        if (function == null) {
            throw lexer.error(position, "there is no function " + Names.excerpt(name) + "; " + FUNCTIONS);
        }
        if (++depth > MAX_CALLS) {
            throw lexer.error(position, "functions may nest at most " + MAX_CALLS + " deep");
        }
        ColumnPath operand = column();
        depth--;
        String argument = "";
        if (function == Call.Function.GET_JSON_OBJECT) {
            lexer.expect(",");
            argument = string("a JSON path in single quotes, such as '$.id'");
        }
        lexer.expect(")");
        return operand.then(new Call(function, argument));
    }

    ColumnPath column() {
        int position = lexer.position();
        return column(operand(), position);
    }

    ColumnPath column(Object operand, int position) {
        if (operand instanceof ColumnPath column) {
            return column;
        }
        throw lexer.error(position, "expected a column, but found a value; names take double quotes");
    }

    String string(String what) {
        if (lexer.kind() != Kind.STRING) {
            throw lexer.expected(what);
        }
        return lexer.take();
    }

    ColumnPath path() {
        return steps(ColumnPath.named(name()));
    }

    @Nullable
    Object literal() {
        int position = lexer.position();
        Object operand = operand();
        if (operand instanceof ColumnPath) {
            throw lexer.error(position, "expected a value, but found a name; strings take single quotes");
        }
        return nullable(operand);
    }

    static @Nullable Object nullable(Object operand) {
        return operand == NULL ? null : operand;
    }

    private ColumnPath steps(ColumnPath column) {
        ColumnPath path = column;
        while (path.steps().size() <= Predicate.MAX_DEPTH) {
            if (lexer.accept(".")) {
                path = path.then(new ColumnPath.Name(name()));
            } else if (lexer.accept("[")) {
                path = path.then(new ColumnPath.Subscript(mapKey()));
                lexer.expect("]");
            } else {
                return path;
            }
        }
        throw lexer.error(lexer.position(), "a column path may have at most " + Predicate.MAX_DEPTH + " steps");
    }

    private Object mapKey() {
        int position = lexer.position();
        if (lexer.kind() == Kind.WORD && !lexer.is("TRUE") && !lexer.is("FALSE")) {
            String type = lexer.take();
            if (lexer.kind() == Kind.STRING) {
                return typedLiteral(type, position);
            }
        } else if (lexer.kind() != Kind.QUOTED_NAME) {
            return operand();
        }
        throw lexer.error(position, "expected a map key; strings take single quotes");
    }

    private String name() {
        if (lexer.kind() != Kind.WORD && lexer.kind() != Kind.QUOTED_NAME) {
            throw lexer.expected("a name");
        }
        return lexer.take();
    }

    private BigDecimal number() {
        if (lexer.kind() != Kind.NUMBER) {
            throw lexer.expected("a number");
        }
        int position = lexer.position();
        String text = lexer.take();
        BigDecimal number = Spellings.number(text);
        if (number == null) {
            throw lexer.error(position, Names.excerpt(text) + " is not a number; strings take single quotes");
        }
        return number;
    }

    private Object typedLiteral(String type, int position) {
        String text = lexer.take();
        Object value = switch (type.toUpperCase(Locale.ROOT)) {
            case "DATE" -> Spellings.date(text);
            case "TIME" -> Spellings.time(text) != null ? Spellings.time(text) : Spellings.duration(text);
            case "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ" -> Spellings.timestamp(text);
            case "UUID" -> Spellings.uuid(text);
            case "E" -> Spellings.unescaped(text);
            case "X" -> Spellings.hex(text);
            default -> throw lexer.error(position, "expected an operator after " + Names.excerpt(type));
        };
        if (value == null) {
            throw lexer.error(
                    position,
                    type + " '" + Names.excerpt(text) + "' is not valid; write it like DATE '2024-11-15', TIME"
                            + " '10:30:00', TIMESTAMP '2024-11-15 10:30:00' or X'0A'");
        }
        return value;
    }
}
