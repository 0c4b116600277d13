package dev.winnow.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.key.KeyScheme;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.ValueSet;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition without its literals.
 *
 * @param column for a predicate, the names from a column down to the tested field
 * @param values for a predicate, the keys that an index would be probed for, or 0 if it cannot be; for AND and OR, how many
 *     times the parent has this same part
 * @param prefix the leading bytes that all values of a pattern or a range have in common
 * @param searches the schemes that look inside strings and could be probed for a predicate, the most fitting first
 */
public record Shape(
        Operator operator, List<String> column, int values, int prefix, List<KeyScheme> searches, List<Shape> parts) {
    /** A condition that is too large to record, or that an engine keeps to itself. */
    public static final Shape UNKNOWN = test(Operator.OTHER, List.of(), 0, 0);

    /** A pattern that fixes fewer leading bytes is better looked up by what follows them. */
    private static final int TELLING_PREFIX = 5;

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
        return new Shape(operator, column, values, prefix, List.of(), List.of());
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
        Shape junction = new Shape(operator, List.of(), 1, 0, List.of(), List.copyOf(distinct.values()));
        return junction.nodes() > MAX_NODES ? UNKNOWN : junction;
    }

    public static Shape of(Condition condition) {
        if (condition instanceof BoundPredicate predicate) {
            return ofPredicate(predicate);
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

    private static Shape ofPredicate(BoundPredicate predicate) {
        List<String> column = predicate.reference().names();
        if (predicate.isNegated() || predicate.matchesNull()) {
            return test(predicate.isNegated() ? Operator.NOT : Operator.NULL, column, 0, 0);
        }
        Operator operator =
                predicate.isPattern() || !predicate.expression().calls().isEmpty()
                        ? Operator.LIKE
                        : predicate.isRange() ? Operator.RANGE : Operator.EQUAL;
        ValueSet values = predicate.typicalValues();
        if (values == null) {
            return test(operator, column, 0, 0);
        }
        byte[][] members = values.members();
        if (members != null) {
            return test(operator, column, members.length, 0);
        }
        int prefix = values.commonPrefixLength(LONGEST_PREFIX);
        return new Shape(operator, column, 0, prefix, KeyScheme.searching(values, predicate.isTokenTest()), List.of());
    }

    /** The schemes that could be probed for this predicate, the most fitting first. */
    public List<KeyScheme> schemes() {
        if (isTest() && values > 0) {
            return List.of(KeyScheme.VALUE);
        }
        List<KeyScheme> schemes = new ArrayList<>(searches);
        if (prefix > 0) {
            schemes.add(prefix < TELLING_PREFIX ? schemes.size() : 0, KeyScheme.prefix(prefix));
        }
        return schemes;
    }

    /** The first of the {@link #schemes}, if there is any. */
    public @Nullable KeyScheme scheme() {
        return schemes().isEmpty() ? null : schemes().get(0);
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
        return new Shape(operator, column, count, prefix, searches, parts);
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
     * number of parts; a predicate has its values, its prefix, its URL-encoded names, and the words of each search.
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
        StringBuilder all = new StringBuilder(text.toString());
        for (KeyScheme search : searches) {
            all.append(':')
                    .append(String.join(
                            "/",
                            search.words().stream()
                                    .map(word -> URLEncoder.encode(word, UTF_8))
                                    .toList()));
        }
        return all.toString();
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
            return new Shape(operator, List.of(), values, 0, List.of(), parts);
        }
        List<KeyScheme> searches = Stream.of(fields)
                .skip(4)
                .map(field -> KeyScheme.of(decode(field)))
                .toList();
        return new Shape(operator, decode(fields[3]), values, Math.min(third, LONGEST_PREFIX), searches, List.of());
    }

    private static List<String> decode(String words) {
        return words.isEmpty()
                ? List.of()
                : Stream.of(words.split("/", -1))
                        .map(word -> URLDecoder.decode(word, UTF_8))
                        .toList();
    }
}
