package dev.winnow.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.winnow.Column;
import dev.winnow.spi.text.ValueText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.output.StringBuilderWriter;
import org.jspecify.annotations.Nullable;

/** Spells the values of rows and reports as compact JSON. For one thread. */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory().setRootValueSeparator(null);

    private final ZoneId zone;
    private final StringBuilderWriter buffer = new StringBuilderWriter();
    private final JsonGenerator generator;

    /** A value that is JSON already. */
    public record Spelled(String json) {}

    public Json(ZoneId zone) {
        this.zone = zone;
        try {
            generator = FACTORY.createGenerator(buffer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A row's value as it goes into JSON. That of a VARIANT is JSON already. */
    public static @Nullable Object embedded(@Nullable Object value, Column column) {
        return value instanceof String json && column.type().equals("VARIANT") ? new Spelled(json) : value;
    }

    /** Names for an object's fields. A query may repeat one, and an object would keep only its last value. */
    public static List<String> distinct(List<String> names) {
        Set<String> distinct = new LinkedHashSet<>();
        for (String name : names) {
            String free = name;
            for (int number = 2; distinct.contains(free) || (number > 2 && names.contains(free)); number++) {
                free = name + "_" + number;
            }
            distinct.add(free);
        }
        return List.copyOf(distinct);
    }

    public String text(Object value) {
        return spell(value).toString();
    }

    /** The text and a line break, in UTF-8. */
    public byte[] line(Object value) {
        StringBuilder text = spell(value).append('\n');
        String line = text.toString();
        // An answer may be megabytes, which need not be held three times.
        text.setLength(0);
        text.trimToSize();
        return line.getBytes(StandardCharsets.UTF_8);
    }

    private StringBuilder spell(Object value) {
        buffer.getBuilder().setLength(0);
        try {
            write(value);
            generator.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return buffer.getBuilder();
    }

    private void write(@Nullable Object value) throws IOException {
        if (value == null) {
            generator.writeNull();
        } else if (value instanceof Spelled spelled) {
            generator.writeRawValue(spelled.json);
        } else if (value instanceof Boolean truth) {
            generator.writeBoolean(truth);
        } else if (value instanceof Number && !isNanOrInfinite(value)) {
            generator.writeNumber(scalar(value));
        } else if (value instanceof List<?> list) {
            generator.writeStartArray();
            for (Object element : list) {
                write(element);
            }
            generator.writeEndArray();
        } else if (value instanceof Map<?, ?> map) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                generator.writeFieldName(name(entry.getKey()));
                write(entry.getValue());
            }
            generator.writeEndObject();
        } else {
            generator.writeString(scalar(value));
        }
    }

    private String scalar(Object value) {
        return value instanceof byte[] bytes ? ValueText.hex(bytes) : ValueText.of(value, zone);
    }

    private String name(@Nullable Object key) {
        if (key == null) {
            return "null";
        }
        return key instanceof List<?> || key instanceof Map<?, ?> ? new Json(zone).text(key) : scalar(key);
    }

    private static boolean isNanOrInfinite(Object value) {
        return (value instanceof Double wide && !Double.isFinite(wide))
                || (value instanceof Float narrow && !Float.isFinite(narrow));
    }
}
