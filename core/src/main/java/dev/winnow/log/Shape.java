package dev.winnow.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.data.TableSchema;
import dev.winnow.key.KeyScheme;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.Field;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A condition without its literals.
 *
 * @param column for a predicate, the names from a column down to the tested field
 * @param values for a predicate, the keys that an index would be probed for, or 0 if it cannot be; for AND and OR, how many
 *     times the parent has this same part
 * @param prefix the leading bytes that all values of a pattern or a range have in common
 */
public record Shape(Operator operator, List<String> column, int values, int prefix, List<Shape> parts) {
    /** A condition that is too large to record, or that an engine keeps to itself. */
    public static final Shape UNKNOWN = test(Operator.OTHER, List.of(), 0, 0);

    private static final int MAX_NODES = 64;
    private static final int LONGEST_PREFIX = 64;

    /** EQUAL is also IN and array_contains. NOT is any negated predicate. */
    public enum Operator {
        AND,
        OR,
        EQUAL,
        RANGE,
        LIKE,
        NULL,
        NOT,
        OTHER
    }

    public static Shape test(Operator operator, List<String> column, int values, int prefix) {
        return new Shape(operator, column, values, prefix, List.of());
    }

    /** The parts are put in a fixed order, and junctions that are alike become one with a count. */
    public static Shape junction(Operator operator, List<Shape> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        Map<String, Shape> distinct = new TreeMap<>();
        for (Shape part : parts) {
            String text = part.toString();
            Shape earlier = distinct.get(text);
            distinct.put(text, earlier == null || part.isTest() ? part : part.withValues(earlier.values + part.values));
        }
        Shape junction = new Shape(operator, List.of(), 1, 0, List.copyOf(distinct.values()));
        return junction.nodes() > MAX_NODES ? UNKNOWN : junction;
    }

    public static Shape of(Condition condition) {
        if (condition instanceof BoundPredicate predicate) {
            return of(predicate, predicate.table());
        }
        if (!condition.parts().isEmpty() && condition.parts().get(0) instanceof Condition.InFiles first) {
            return of(first.part()); // The other schemas have the same filter in other types.
        }
        List<Shape> parts = new ArrayList<>();
        for (Condition part : condition.parts()) {
            parts.add(of(part));
        }
        return junction(condition instanceof Condition.All ? Operator.AND : Operator.OR, parts);
    }

    private static Shape of(BoundPredicate predicate, TableSchema table) {
        List<String> column = predicate.reference().names();
        if (predicate.isNegated() || predicate.matchesNull()) {
            return test(predicate.isNegated() ? Operator.NOT : Operator.NULL, column, 0, 0);
        }
        Operator operator =
                predicate.isPattern() ? Operator.LIKE : predicate.isRange() ? Operator.RANGE : Operator.EQUAL;
        for (Field schema : table.fileSchemas()) {
            if (predicate.in(schema).access().target() != null) {
                ValueSet values = predicate.in(schema).values();
                byte[][] members = values.members();
                return members == null
                        ? test(operator, column, 0, values.commonPrefixLength(LONGEST_PREFIX))
                        : test(operator, column, members.length, 0);
            }
        }
        return test(operator, column, 0, 0);
    }

    /** The scheme that suits this predicate best; null if none can be probed for it. */
    public @Nullable KeyScheme scheme() {
        return !isTest() ? null : values > 0 ? KeyScheme.VALUE : prefix > 0 ? KeyScheme.prefix(prefix) : null;
    }

    public boolean isTest() {
        return operator != Operator.AND && operator != Operator.OR;
    }

    public List<Shape> predicates() {
        List<Shape> predicates = new ArrayList<>(isTest() ? List.of(this) : List.of());
        for (Shape part : parts) {
            predicates.addAll(part.predicates());
        }
        return predicates;
    }

    private Shape withValues(int count) {
        return new Shape(operator, column, count, prefix, parts);
    }

    private int nodes() {
        int nodes = 1;
        for (Shape part : parts) {
            nodes += part.nodes();
        }
        return nodes;
    }

    /**
     * One word, in prefix order: {@code and:1:2,equal:3:0:user/id,range:0:0:ts}. A junction has its count and its
     * number of parts; a predicate has its values, its prefix and its URL-encoded names.
     */
    @Override
    public String toString() {
        String head = operator.name().toLowerCase(Locale.ROOT) + ":" + values + ":";
        StringJoiner text = new StringJoiner(isTest() ? "/" : ",", isTest() ? head + prefix + ":" : "", "");
        if (!isTest()) {
            text.add(head + parts.size());
        }
        for (String name : column) {
            text.add(URLEncoder.encode(name, UTF_8));
        }
        for (Shape part : parts) {
            text.add(part.toString());
        }
        return text.toString();
    }

    /** Reads what {@link #toString} wrote, and throws some {@link RuntimeException} for any other text. */
    static Shape parse(String text) {
        return parse(List.of(text.split(",", MAX_NODES)).iterator());
    }

    private static Shape parse(Iterator<String> nodes) {
        String[] fields = nodes.next().split(":", -1);
        Operator operator = Operator.valueOf(fields[0].toUpperCase(Locale.ROOT));
        int values = Math.toIntExact(Entry.count(fields[1]));
        int third = Math.toIntExact(Entry.count(fields[2]));
        if (operator == Operator.AND || operator == Operator.OR) {
            List<Shape> parts = new ArrayList<>();
            while (parts.size() < third) {
                parts.add(parse(nodes));
            }
            return new Shape(operator, List.of(), values, 0, parts);
        }
        List<String> column = new ArrayList<>();
        for (String name : fields[3].isEmpty() ? new String[0] : fields[3].split("/", -1)) {
            column.add(URLDecoder.decode(name, UTF_8));
        }
        return test(operator, column, values, Math.min(third, LONGEST_PREFIX));
    }
}
