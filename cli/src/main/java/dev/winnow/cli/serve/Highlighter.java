package dev.winnow.cli.serve;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.winnow.ColumnPath;
import dev.winnow.ColumnPath.Call;
import dev.winnow.Predicate;
import dev.winnow.cli.output.Values;
import dev.winnow.search.JsonPath;
import dev.winnow.search.Letters;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the parts of a shown value that a predicate asked for. It only decorates rows, and decides no match. */
final class Highlighter {
    private static final int MAX_WANTED = 100;
    private static final int MAX_MATCHES = 100;
    private static final int LONGEST_LIKE = 1_000;
    private static final JsonFactory JSON = new JsonFactory();

    private final Values spelling = new Values(ZoneOffset.UTC);
    private final List<String> columns;
    private final List<Wanted> allWanted = new ArrayList<>();

    /** The finder gives the positions of the characters that match. */
    private record Wanted(String column, ColumnPath path, Function<String, BitSet> finder) {}

    Highlighter(Predicate predicate, List<String> columns) {
        this.columns = columns;
        collect(predicate, false);
    }

    /** The value's text in pieces, of which every second one is a match. */
    List<String> split(String column, Object value) {
        String text = spelling.text(value);
        BitSet marks = new BitSet();
        for (Wanted wanted : allWanted) {
            if (wanted.column.equals(column)) {
                marks.or(find(wanted, text, value instanceof List<?> || value instanceof Map<?, ?>));
            }
        }
        List<String> pieces = new ArrayList<>();
        int end = 0;
        for (int start = marks.nextSetBit(0); start >= 0; start = marks.nextSetBit(end)) {
            pieces.add(text.substring(end, start));
            end = marks.nextClearBit(start);
            pieces.add(text.substring(start, end));
        }
        pieces.add(text.substring(end));
        return pieces;
    }

    private void collect(Predicate predicate, boolean negated) {
        if (predicate instanceof Predicate.Not not) {
            collect(not.operand(), !negated);
        } else if (predicate instanceof Predicate.And and) {
            and.operands().forEach(operand -> collect(operand, negated));
        } else if (predicate instanceof Predicate.Or or) {
            or.operands().forEach(operand -> collect(operand, negated));
        } else if (!negated && allWanted.size() < MAX_WANTED) {
            addLeaf(predicate);
        }
    }

    private void addLeaf(Predicate leaf) {
        if (leaf instanceof Predicate.Like like && like.pattern().length() <= LONGEST_LIKE) {
            add(like.column(), matches(regexOf(like), true));
        } else if (leaf instanceof Predicate.Rlike rlike) {
            add(rlike.column(), matches(rlike.regex(), false));
        } else if (leaf instanceof Predicate.HasToken token) {
            add(
                    token.column(),
                    text -> words(Predicate.HasToken.caseless(token.text()), Predicate.HasToken.caseless(text)));
        } else if (leaf instanceof Predicate.In in) {
            add(in.column(), oneOf(in.values()));
        } else if (leaf instanceof Predicate.Contains contains) {
            add(contains.column(), oneOf(Collections.singletonList(contains.element())));
        } else if (leaf instanceof Predicate.Comparison test
                && (test.operator() == Predicate.Operator.EQUAL
                        || test.operator() == Predicate.Operator.EQUAL_NULL_SAFE)) {
            add(test.column(), oneOf(Collections.singletonList(test.value())));
        }
    }

    private void add(ColumnPath path, Function<String, BitSet> finder) {
        int position = Names.find(columns, key(path.steps().get(0)));
        if (position >= 0) {
            allWanted.add(new Wanted(columns.get(position), path, finder));
        }
    }

    /** Each run of text between the pattern's percent signs is a group. */
    private static String regexOf(Predicate.Like like) {
        List<String> runs = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        boolean escaped = false;
        for (int character : like.pattern().codePoints().toArray()) {
            if (!escaped && character == like.escape()) {
                escaped = true;
            } else if (!escaped && character == '%') {
                runs.add(run.toString());
                run.setLength(0);
            } else {
                run.append(!escaped && character == '_' ? "." : "\\x{" + Integer.toHexString(character) + "}");
                escaped = false;
            }
        }
        runs.add(run.toString());
        String groups = runs.stream().filter(text -> !text.isEmpty()).collect(Collectors.joining(").*?(", "(", ")"));
        return "(?s)" + (runs.get(0).isEmpty() ? "" : "^") + groups + (run.isEmpty() ? "" : "$");
    }

    private static Function<String, BitSet> matches(String regex, boolean onlyGroups) {
        Pattern pattern = Pattern.compile(regex);
        return text -> {
            BitSet marks = new BitSet();
            Matcher match = pattern.matcher(text);
            for (int found = 0; found < MAX_MATCHES && match.find(); found++) {
                if (onlyGroups) {
                    for (int group = 1; group <= match.groupCount(); group++) {
                        marks.set(match.start(group), match.end(group));
                    }
                } else {
                    marks.set(match.start(), match.end());
                }
            }
            return marks;
        };
    }

    private static BitSet words(String word, String text) {
        BitSet marks = new BitSet();
        int found = 0;
        for (int at = text.indexOf(word);
                at >= 0 && !word.isEmpty() && found < MAX_MATCHES;
                at = text.indexOf(word, at + 1)) {
            int end = at + word.length();
            if ((at == 0 || !Letters.isWordPart(text.codePointBefore(at)))
                    && (end == text.length() || !Letters.isWordPart(text.codePointAt(end)))) {
                marks.set(at, end);
                found++;
            }
        }
        return marks;
    }

    private static Function<String, BitSet> oneOf(List<? extends @Nullable Object> values) {
        Set<String> texts =
                values.stream().filter(Objects::nonNull).map(String::valueOf).collect(Collectors.toSet());
        return text -> {
            BitSet marks = new BitSet();
            marks.set(0, texts.contains(text) ? text.length() : 0);
            return marks;
        };
    }

    private static BitSet find(Wanted wanted, String text, boolean nested) {
        List<ColumnPath.Step> stored = wanted.path.withoutCalls().steps();
        List<String> fields =
                stored.subList(1, stored.size()).stream().map(Highlighter::key).toList();
        Function<String, BitSet> finder = value -> through(wanted.path.calls(), value, wanted.finder);
        if (!nested) {
            return finder.apply(text);
        }
        // A nested value is shown as JSON. A test of a list is a test of each element.
        return inJson(text, steps -> sameNames(fields, steps), finder);
    }

    private static boolean sameNames(List<String> fields, List<Object> steps) {
        List<String> names = steps.stream()
                .filter(String.class::isInstance)
                .map(String::valueOf)
                .toList();
        return names.size() == fields.size()
                && IntStream.range(0, names.size()).allMatch(i -> names.get(i).equalsIgnoreCase(fields.get(i)));
    }

    /** Finds in what the calls make of a text, and gives the positions in the text itself. */
    private static BitSet through(List<Call> calls, String text, Function<String, BitSet> finder) {
        if (calls.isEmpty()) {
            return finder.apply(text);
        }
        Function<String, BitSet> rest = value -> through(calls.subList(1, calls.size()), value, finder);
        return switch (calls.get(0).function()) {
            case LOWER -> rest.apply(Predicate.HasToken.mapped(text, Character::toLowerCase));
            case UPPER -> rest.apply(Predicate.HasToken.mapped(text, Character::toUpperCase));
            case TRIM -> {
                String trimmed = StringUtils.strip(text, " ");
                yield shifted(rest.apply(trimmed), text.indexOf(trimmed));
            }
            case GET_JSON_OBJECT ->
                inJson(text, JsonPath.parse(calls.get(0).argument()).steps()::equals, rest);
            case TOKENS, NGRAMS -> new BitSet();
        };
    }

    /** Finds in the scalars of a document whose names and array positions are wanted. */
    private static BitSet inJson(
            String json, Function<List<Object>, Boolean> isWanted, Function<String, BitSet> finder) {
        BitSet marks = new BitSet();
        try (JsonParser parser = JSON.createParser(json.toCharArray())) {
            while (parser.nextToken() != null) {
                if (parser.currentToken().isScalarValue() && isWanted.apply(steps(parser.getParsingContext()))) {
                    String value = parser.getText();
                    int quote = parser.currentToken() == JsonToken.VALUE_STRING ? 1 : 0;
                    int start = (int) parser.currentTokenLocation().getCharOffset() + quote;
                    BitSet found = finder.apply(value);
                    if (json.startsWith(value, start)) {
                        marks.or(shifted(found, start));
                    } else if (!found.isEmpty()) {
                        // Escapes have moved the characters, so all of the string is marked.
                        marks.set(start, (int) parser.currentLocation().getCharOffset() - quote);
                    }
                }
            }
        } catch (IOException notJson) {
            // The row has matched by another test.
        }
        return marks;
    }

    private static List<Object> steps(JsonStreamContext place) {
        List<Object> steps = new ArrayList<>();
        for (JsonStreamContext level = place; !level.inRoot(); level = level.getParent()) {
            steps.add(0, level.inArray() ? level.getCurrentIndex() : level.getCurrentName());
        }
        return steps;
    }

    private static String key(ColumnPath.Step step) {
        return step instanceof ColumnPath.Name name ? name.name() : String.valueOf(((ColumnPath.Subscript) step).key());
    }

    private static BitSet shifted(BitSet marks, int distance) {
        BitSet moved = new BitSet();
        marks.stream().forEach(at -> moved.set(at + distance));
        return moved;
    }
}
