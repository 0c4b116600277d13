package dev.winnow;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The way from a row to a value: a column's name, then struct fields and map keys, and then any functions of it. */
public record ColumnPath(List<Step> steps) implements Serializable {
    /** One move along a path. */
    public sealed interface Step extends Serializable {}

    /** A column, or a field of a struct. The keys and values of a map are its fields {@code key} and {@code value}. */
    public record Name(String name) implements Step {}

    /** The value that a map has for a key. */
    public record Subscript(Object key) implements Step {}

    /**
     * A function of the string that the steps before it lead to.
     *
     * @param argument the path of {@code get_json_object}; empty for the others
     */
    public record Call(Function function, String argument) implements Step {
        public static final Call LOWER = new Call(Function.LOWER, "");
        public static final Call UPPER = new Call(Function.UPPER, "");
        public static final Call TRIM = new Call(Function.TRIM, "");

        /** The last two make the keys of an index, and have no place in a predicate. */
        public enum Function {
            LOWER,
            UPPER,
            TRIM,
            GET_JSON_OBJECT,
            TOKENS,
            NGRAMS;

            @Override
            public String toString() {
                return name().toLowerCase(Locale.ROOT);
            }
        }

        /** An operand inside some calls, the innermost first, as a predicate spells it. */
        public static String spell(String operand, List<Call> calls) {
            String text = operand;
            for (Call call : calls) {
                String rest = call.argument.isEmpty() ? "" : ", '" + call.argument.replace("'", "''") + "'";
                text = call.function + "(" + text + rest + ")";
            }
            return text;
        }
    }

    public ColumnPath {
        steps = List.copyOf(steps);
    }

    /**
     * Reads a path as a predicate spells it. Text that is no path, such as {@code order id}, is taken as one name. So is
     * {@code lower(email)}, which means that expression in a table that has no column of this name.
     */
    public static ColumnPath of(String text) {
        List<ColumnPath> paths = listOf(text);
        return paths.size() == 1 && paths.get(0).calls().isEmpty() ? paths.get(0) : named(text);
    }

    /** Reads paths that commas separate. */
    public static List<ColumnPath> listOf(String text) {
        try {
            return new PredicateParser(text).paths();
        } catch (UsageException notPaths) {
            return OperandParser.startsWithFunction(text)
                    ? List.of(named(text))
                    : List.of(text.split(",", -1)).stream()
                            .map(name -> named(name.strip()))
                            .toList();
        }
    }

    /** Reads one path or expression, and fails with a {@link UsageException} on any other text. */
    public static ColumnPath parse(String text) {
        return new PredicateParser(text).path();
    }

    /** The top-level column with exactly this name. */
    public static ColumnPath named(String name) {
        return new ColumnPath(List.of(new Name(name)));
    }

    /** The functions at the end of this path, the innermost first. */
    public List<Call> calls() {
        List<Call> calls = new ArrayList<>();
        for (Step step : steps) {
            if (step instanceof Call call) {
                calls.add(call);
            }
        }
        return calls;
    }

    /** The path to the stored value that the functions take. */
    public ColumnPath withoutCalls() {
        return new ColumnPath(steps.subList(0, steps.size() - calls().size()));
    }

    public ColumnPath then(Step step) {
        List<Step> longer = new ArrayList<>(steps);
        longer.add(step);
        return new ColumnPath(longer);
    }
}
