package dev.winnow.search;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.winnow.UsageException;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way to one value in a JSON document.
 *
 * @param steps each a field's name as a {@code String}, or a position in an array as an {@code Integer}
 */
public record JsonPath(List<Object> steps) {
    private static final int MAX_STEPS = 100;

    private static final Pattern STEP = Pattern.compile(
            "\\.(?<plain>[^.\\[\\]\"'*\\s]+)|\\.\"(?<double>[^\"]*)\"|\\['(?<single>[^']*)']|\\[\"(?<both>[^\"]*)\"]"
                    + "|\\[(?<position>\\d{1,9})]");

    /** A value that a path has led to. An object or array is spelled without spaces, and a number as it was. */
    record Found(JsonToken kind, String text) {}

    /** What reading a document showed. */
    enum State {
        WHOLE,
        /** It is right as far as it goes. */
        CUT_OFF,
        BROKEN
    }

    public static JsonPath parse(String path) {
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        int at = path.startsWith("$") ? 1 : -1;
        while (at > 0
                && steps.size() < MAX_STEPS
                && step.region(at, path.length()).lookingAt()) {
            String text = Stream.of("plain", "double", "single", "both", "position")
                    .map(step::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            steps.add(step.group("position") == null ? text : (Object) Integer.valueOf(text));
            at = step.end();
        }
        if (at != path.length()) {
            throw new UsageException("'" + Names.excerpt(path) + "' is not a JSON path. Write it like $.order.id,"
                    + " $.items[0] or $[\"first name\"], with no wildcard and at most " + MAX_STEPS + " steps.");
        }
        return new JsonPath(List.copyOf(steps));
    }

    /** The paths through objects to the strings and integers of a document, as far as it can be read. */
    public static Set<JsonPath> toIds(String document) {
        Set<JsonPath> paths = new LinkedHashSet<>();
        try (JsonParser parser = Jackson.FACTORY.createParser(document)) {
            for (JsonToken kind = parser.nextToken(); kind != null; kind = parser.nextToken()) {
                List<Object> steps = new ArrayList<>();
                for (JsonStreamContext in = parser.getParsingContext(); in.inObject(); in = in.getParent()) {
                    steps.add(0, String.valueOf(in.getCurrentName()));
                }
                // A name with a quote in it may have no spelling.
                boolean spelled = !steps.isEmpty()
                        && steps.size() <= MAX_STEPS
                        && !steps.toString().contains("\"");
                if (spelled && (kind == JsonToken.VALUE_STRING || kind == JsonToken.VALUE_NUMBER_INT)) {
                    paths.add(new JsonPath(steps));
                }
                if (kind == JsonToken.START_ARRAY) {
                    parser.skipChildren();
                }
            }
            return paths;
        } catch (IOException notJson) {
            return paths;
        }
    }

    /** The first value on this path, as text. Null if there is none, if it is JSON's null, or the document is broken. */
    public @Nullable String extract(byte[] document, int start, int end) {
        List<Found> found = new ArrayList<>(1);
        boolean whole = Utf8.isValid(document, start, end) && find(document, start, end, false, found) == State.WHOLE;
        return !whole || found.isEmpty() || found.get(0).kind == JsonToken.VALUE_NULL ? null : found.get(0).text;
    }

    /**
     * Adds every value on this path. There are several where an object repeats a name.
     *
     * @param loosely whether the position 0 and the name "0" stand for each other, as they do in Trino. A number or a name
     *     that is too long for the engines then also breaks the document
     */
    State find(byte[] document, int start, int end, boolean loosely, List<Found> into) {
        try (JsonParser parser =
                (loosely ? Jackson.AS_IN_ENGINES : Jackson.FACTORY).createParser(document, start, end - start)) {
            if (parser.nextToken() != null) {
                walk(parser, 0, loosely, into);
            }
            return parser.nextToken() == null ? State.WHOLE : State.BROKEN;
        } catch (JsonEOFException e) {
            return State.CUT_OFF;
        } catch (IOException e) {
            return State.BROKEN;
        }
    }

    private void walk(JsonParser parser, int depth, boolean loosely, List<Found> into) throws IOException {
        JsonToken kind = parser.currentToken();
        if (depth == steps.size()) {
            into.add(new Found(kind, kind.isStructStart() ? compact(parser) : parser.getText()));
            return;
        }
        Object wanted = steps.get(depth);
        for (int position = 0; kind.isStructStart() && !parser.nextValue().isStructEnd(); position++) {
            Object step = kind == JsonToken.START_ARRAY ? (Object) position : parser.currentName();
            if (step.equals(wanted) || (loosely && step.toString().equals(wanted.toString()))) {
                walk(parser, depth + 1, loosely, into);
            } else {
                parser.skipChildren();
            }
        }
    }

    private static String compact(JsonParser parser) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = Jackson.FACTORY.createGenerator(text)) {
            out.copyCurrentEvent(parser);
            while (!out.getOutputContext().inRoot()) {
                if (parser.nextToken().isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
            }
        }
        return text.toString();
    }

    /** One spelling for each path, which {@link #parse} reads. */
    @Override
    public String toString() {
        StringBuilder path = new StringBuilder("$");
        for (Object step : steps) {
            String name = step.toString();
            if (step instanceof Integer) {
                path.append('[').append(name).append(']');
            } else if (name.matches("[\\w-]+")) {
                path.append('.').append(name);
            } else {
                path.append(name.contains("\"") ? "['" + name + "']" : "[\"" + name + "\"]");
            }
        }
        return path.toString();
    }

    /** Loaded with the first document. */
    private static final class Jackson {
        static final JsonFactory FACTORY = JsonFactory.builder()
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build())
                .build();

        /** Spark's {@code from_json} goes on after such a number or name, from wherever it has stopped. */
        static final JsonFactory AS_IN_ENGINES = FACTORY.rebuild()
                .streamReadConstraints(FACTORY.streamReadConstraints()
                        .rebuild()
                        .maxNumberLength(1000)
                        .maxNameLength(50_000)
                        .build())
                .build();
    }
}
