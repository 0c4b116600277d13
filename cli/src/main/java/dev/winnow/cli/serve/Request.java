package dev.winnow.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.winnow.UsageException;
import dev.winnow.cli.export.ArrowKeys;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The fields of a request, from its query string and its body. A field that is null counts as missing. */
final class Request {
    /** An object, a list of keys, the parts of a composite key, and a typed value. */
    private static final int MAX_DEPTH = 4;

    /** Under this key, the schema of an Arrow body may hold the other fields as JSON. */
    private static final String ARROW_FIELDS = "winnow";

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    private final Map<String, Object> fields = new HashMap<>();

    private final long arrival = System.nanoTime();

    /** Waits until there is memory for a scan and the largest answer. */
    Runnable beforeLargeAnswer = () -> {};

    /** A name that comes more than once makes a list. */
    Request(@Nullable String rawQuery) {
        Map<String, List<String>> given = new HashMap<>();
        for (String pair : rawQuery == null ? new String[0] : rawQuery.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (!pair.isEmpty()) {
                given.computeIfAbsent(URLDecoder.decode(sides[0], UTF_8), unused -> new ArrayList<>())
                        .add(sides.length == 1 ? "true" : URLDecoder.decode(sides[1], UTF_8));
            }
        }
        given.forEach((name, values) -> fields.put(name, values.size() == 1 ? values.get(0) : values));
    }

    /** The {@link System#nanoTime} at which the request had reached the server. */
    long arrival() {
        return arrival;
    }

    /** Takes a JSON object, or an Arrow stream of keys. No JSON starts with the byte that Arrow starts with. */
    void readBody(byte[] body) {
        if (body.length > 0 && body[0] == (byte) 0xFF) {
            ArrowKeys arrow = ArrowKeys.read(body);
            readJson(arrow.metadata().getOrDefault(ARROW_FIELDS, "{}").getBytes(UTF_8));
            fields.put("keys", arrow.keys());
        } else if (body.length > 0) {
            readJson(body);
        }
    }

    private void readJson(byte[] body) {
        try (JsonParser parser = JSON.createParser(body)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new UsageException("The body must be a JSON object, such as {\"predicate\": \"id = 7\"}.");
            }
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                Object value = value(parser);
                if (value != null) {
                    fields.put(name, value);
                }
            }
            if (parser.nextToken() != null) {
                throw new UsageException("The body must be one JSON object, with nothing after it.");
            }
        } catch (IOException | NumberFormatException e) {
            String reason = e instanceof JacksonException json ? json.getOriginalMessage() : e.getMessage();
            throw new UsageException("The body is not valid JSON: " + Names.excerpt(String.valueOf(reason)) + ".");
        }
    }

    private static @Nullable Object value(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT -> parser.getNumberValue();
            case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(value(parser));
                }
                yield elements;
            }
            default -> typedValue(parser);
        };
    }

    /** A value that JSON has no type for, such as <code>{"date": "2024-11-15"}</code>. */
    private static Object typedValue(JsonParser parser) throws IOException {
        String type = String.valueOf(parser.nextFieldName());
        String text = parser.nextTextValue();
        Object value = text == null || parser.nextToken() != JsonToken.END_OBJECT
                ? null
                : switch (type) {
                    case "number" ->
                        Spellings.number(text) != null ? Spellings.number(text) : Spellings.nonFinite(text);
                    case "hex" -> Spellings.hex(text);
                    case "uuid" -> Spellings.uuid(text);
                    case "date" -> Spellings.date(text);
                    case "time" -> Spellings.time(text);
                    case "timestamp" -> Spellings.timestamp(text);
                    default -> null;
                };
        if (value == null) {
            throw new UsageException(
                    "A field cannot be an object, unless that is a valid number, hex, uuid, date, time or timestamp,"
                            + " as in {\"date\": \"2024-11-15\"}.");
        }
        return value;
    }

    /** Takes a field out that is for the server and not for the endpoint. */
    String take(String name) {
        return fields.remove(name) instanceof String text ? text : "";
    }

    /** Adds the fields of the body, and refuses any that the endpoint does not take. */
    Request complete(byte[] body, Endpoint endpoint) {
        readBody(body);
        allowOnly(endpoint.fields());
        return this;
    }

    void allowOnly(List<String> known) {
        for (String name : fields.keySet()) {
            if (!known.contains(name)) {
                throw new UsageException(Names.unknown("field", name, known));
            }
        }
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    String text(String name) {
        Object value = required(name);
        if (value instanceof List<?>) {
            throw new UsageException(name + " must be one value, not a list.");
        }
        return value.toString();
    }

    String text(String name, String usual) {
        return has(name) ? text(name) : usual;
    }

    boolean flag(String name, boolean usual) {
        String text = text(name, Boolean.toString(usual));
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new UsageException(name + " must be true or false, not '" + Names.excerpt(text) + "'.");
        }
        return Boolean.parseBoolean(text);
    }

    int whole(String name, int usual, int least, int most) {
        double number = number(name, usual, least, most);
        if (number != Math.rint(number)) {
            throw new UsageException(name + " must be a whole number, not " + number + ".");
        }
        return (int) number;
    }

    /** A whole number from 0 up. */
    long count(String name, long usual) {
        Long count = Spellings.plainLong(text(name, ""));
        if (has(name) && (count == null || count < 0)) {
            throw new UsageException(
                    name + " must be a whole number from 0 up, not '" + Names.excerpt(text(name)) + "'.");
        }
        return count == null ? usual : count;
    }

    double number(String name, double usual, double least, double most) {
        String text = text(name, Double.toString(usual));
        double number = NumberUtils.toDouble(text, Double.NaN);
        if (!(number >= least && number <= most)) {
            throw new UsageException(name + " must be a number from " + plain(least) + " to " + plain(most) + ", not '"
                    + Names.excerpt(text) + "'.");
        }
        return number;
    }

    /** One value is a list of one. */
    List<? extends @Nullable Object> requiredList(String name) {
        Object value = required(name);
        return value instanceof List<?> list ? list : List.of(value);
    }

    /** A list of names, or one text with commas; empty if the field is missing. */
    List<String> names(String name) {
        return fields.get(name) instanceof String text
                ? Arrays.stream(text.split(",", -1)).map(String::strip).toList()
                : texts(name);
    }

    List<String> texts(String name) {
        return has(name) ? requiredList(name).stream().map(String::valueOf).toList() : List.of();
    }

    private Object required(String name) {
        Object value = fields.get(name);
        if (value == null) {
            throw new UsageException(
                    "The field " + name + " is missing. Give it in the query string or the JSON body.");
        }
        return value;
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
