package dev.winnow;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows, with SQL's three-valued logic. Immutable.
 *
 * <p>The builder methods take a column as a predicate spells it ({@code id}, {@code user.id}, {@code attrs['k']},
 * {@code lower(email)}), or
 * just its name. A value is of one of the classes that {@link Row} lists, any other {@code Number}, or an {@code
 * OffsetDateTime} or {@code ZonedDateTime}. A {@code String} is converted to the column's type.
 */
public sealed interface Predicate extends Serializable {
    /** The deepest nesting of AND, OR, NOT and parentheses. A chain of ANDs or of ORs is one level. */
    int MAX_DEPTH = 200;

    /** The most values in one IN list. */
    int MAX_LIST_LENGTH = 10_000_000;

    /** Parses SQL such as {@code id = 7 AND country IN ('DE', 'FR')}. */
    static Predicate parse(String sql) {
        return new PredicateParser(sql).predicate();
    }

    /** Parses SQL in which each {@code ?} stands for the next of these values. In {@code IN (?)} that may be a list. */
    static Predicate parse(String sql, List<? extends @Nullable Object> values) {
        return new PredicateParser(sql, values).predicate();
    }

    static Predicate all() {
        return new Constant(true);
    }

    static Predicate equal(String column, @Nullable Object value) {
        return new Comparison(ColumnPath.of(column), Operator.EQUAL, value);
    }

    /** SQL's {@code <=>}: like {@link #equal}, but never unknown, and NULL equals NULL. */
    static Predicate equalNullSafe(String column, @Nullable Object value) {
        return new Comparison(ColumnPath.of(column), Operator.EQUAL_NULL_SAFE, value);
    }

    static Predicate less(String column, Object value) {
        return new Comparison(ColumnPath.of(column), Operator.LESS, value);
    }

    static Predicate atMost(String column, Object value) {
        return not(greater(column, value));
    }

    static Predicate greater(String column, Object value) {
        return new Comparison(ColumnPath.of(column), Operator.GREATER, value);
    }

    static Predicate atLeast(String column, Object value) {
        return not(less(column, value));
    }

    static Predicate between(String column, Object low, Object high) {
        return atLeast(column, low).and(atMost(column, high));
    }

    static Predicate in(String column, Collection<? extends @Nullable Object> values) {
        return new In(ColumnPath.of(column), new ArrayList<>(values));
    }

    static Predicate isNull(String column) {
        return equalNullSafe(column, null);
    }

    /** {@code %} matches any text, {@code _} one character, and a backslash makes the next character plain. */
    static Predicate like(String column, String pattern) {
        return new Like(ColumnPath.of(column), pattern, '\\');
    }

    /** Like {@link #like}, in any letter case. */
    static Predicate ilike(String column, String pattern) {
        return new Like(ColumnPath.of(column), pattern, '\\').ignoringCase();
    }

    /** Whether a string has this substring. */
    static Predicate containsText(String column, String text) {
        return Like.around(ColumnPath.of(column), "%", text, "%");
    }

    static Predicate startsWith(String column, String text) {
        return Like.around(ColumnPath.of(column), "", text, "%");
    }

    static Predicate endsWith(String column, String text) {
        return Like.around(ColumnPath.of(column), "%", text, "");
    }

    /** Whether the text occurs, in any letter case, with no letter or digit touching either end. */
    static Predicate hasToken(String column, String text) {
        return new HasToken(ColumnPath.of(column), text);
    }

    /** Whether some part of a string matches a regular expression in RE2's syntax. */
    static Predicate rlike(String column, String regex) {
        return new Rlike(ColumnPath.of(column), regex);
    }

    /** Like {@link #in} for a column of strings, in any letter case. */
    static Predicate inIgnoringCase(String column, Collection<? extends @Nullable Object> values) {
        List<@Nullable Object> folded = new ArrayList<>(values.size());
        for (Object value : values) {
            folded.add(value instanceof String text ? HasToken.caseless(text) : value);
        }
        return new In(ColumnPath.of(column).then(ColumnPath.Call.UPPER).then(ColumnPath.Call.LOWER), folded);
    }

    /** Whether a list has this element. */
    static Predicate contains(String column, Object element) {
        return new Contains(ColumnPath.of(column), element);
    }

    static Predicate not(Predicate predicate) {
        return predicate instanceof Not negation ? negation.operand() : new Not(predicate);
    }

    default Predicate and(Predicate other) {
        return new And(List.of(this, other));
    }

    default Predicate or(Predicate other) {
        return new Or(List.of(this, other));
    }

    /** The other comparisons are the negations of these. */
    enum Operator {
        EQUAL,
        EQUAL_NULL_SAFE,
        LESS,
        GREATER
    }

    /** TRUE, FALSE or NULL. */
    record Constant(@Nullable Boolean value) implements Predicate {}

    record Comparison(
            ColumnPath column, Operator operator, @Nullable Object value) implements Predicate {}

    record In(ColumnPath column, List<@Nullable Object> values) implements Predicate {
        public In {
            if (values.size() > MAX_LIST_LENGTH) {
                throw new UsageException(
                        "A list may have at most " + MAX_LIST_LENGTH + " values. Split it into several queries.");
            }
            values = Collections.unmodifiableList(values);
        }
    }

    record Like(ColumnPath column, String pattern, char escape) implements Predicate {
        /** Plain text between two patterns. */
        public static Like around(ColumnPath column, String before, String text, String after) {
            String plain = text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
            return new Like(column, before + plain + after, '\\');
        }

        /** ILIKE, which compares both sides in lower case. */
        public Like ignoringCase() {
            StringBuilder lower = new StringBuilder();
            boolean escaped = false;
            for (int character : pattern.codePoints().toArray()) {
                int changed = Character.toLowerCase(character);
                // A letter may serve as the escape character, and must neither lose that role nor gain it.
                boolean escapes = !escaped && character == escape;
                lower.append(!escaped && changed == escape && !escapes ? String.valueOf(escape) : "");
                lower.appendCodePoint(escapes ? character : changed);
                escaped = escapes;
            }
            return new Like(column.then(ColumnPath.Call.LOWER), lower.toString(), escape);
        }
    }

    record HasToken(ColumnPath column, String text) implements Predicate {
        /** lower(upper(text)), in which the two small sigmas, or i and dotless i, are one letter. */
        public static String caseless(String text) {
            return mapped(text, each -> Character.toLowerCase(Character.toUpperCase(each)));
        }

        /** Changes each character by itself. Unlike {@link String#toUpperCase}, that never makes two of one. */
        public static String mapped(String text, IntUnaryOperator change) {
            int[] characters = text.codePoints().map(change).toArray();
            return new String(characters, 0, characters.length);
        }
    }

    record Rlike(ColumnPath column, String regex) implements Predicate {}

    record Contains(ColumnPath column, @Nullable Object element) implements Predicate {}

    record Not(Predicate operand) implements Predicate {}

    record And(List<Predicate> operands) implements Predicate {
        public And {
            operands = List.copyOf(operands);
        }
    }

    record Or(List<Predicate> operands) implements Predicate {
        public Or {
            operands = List.copyOf(operands);
        }
    }
}
