package dev.winnow.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.ValueText;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.parquet.variant.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Spells VARIANT values as JSON. A writer may shred a value, or some of its fields, into typed columns. What did not fit
 * those is in the residual column beside them, so both are read.
 */
final class VariantJson {
    static final String METADATA = "metadata";
    static final String RESIDUAL = "value";
    static final String TYPED = "typed_value";

    private static final int MAX_DEPTH = 500;
    private static final JsonFactory JSON = new JsonFactory();
    private static final JavaValues SCALARS = new JavaValues(ZoneOffset.UTC);

    private final byte[] metadata;

    /** Every value takes a byte. Damaged offsets could otherwise make one count any number of times. */
    private long valuesLeft;

    private VariantJson(byte[] metadata) {
        this.metadata = metadata;
    }

    /** Takes the vector of a VARIANT's stored fields. */
    static Vector.Bytes of(Vector stored, Field group) throws IOException {
        Vector.Bytes texts = Vector.Bytes.allocate(stored.size(), stored.nulls());
        for (int slot = 0; slot < stored.size(); slot++) {
            if (!stored.isNull(slot)) {
                if (!(part(stored, group, METADATA, slot) instanceof Vector.Bytes metadata)) {
                    throw new IOException("a VARIANT value has no metadata");
                }
                StringWriter json = new StringWriter();
                try (JsonGenerator out = JSON.createGenerator(json)) {
                    write(new VariantJson(metadata.copy(slot)).value(stored, group, slot), out);
                }
                byte[] text = json.toString().getBytes(UTF_8);
                texts.set(slot, text, 0, text.length);
            }
        }
        return texts;
    }

    /** The vector of one of a group's fields; null if there is none, or this slot has no value in it. */
    private static @Nullable Vector part(Vector vector, Field group, String name, int slot) {
        int position = group.childNames().indexOf(name);
        Vector part = position < 0 ? null : vector.children().get(position);
        return part == null || part.isNull(slot) ? null : part;
    }

    /** A map, a list or a scalar. */
    private @Nullable Object value(Vector vector, Field group, int slot) throws IOException {
        Object residual = null;
        if (part(vector, group, RESIDUAL, slot) instanceof Vector.Bytes encoded) {
            valuesLeft = encoded.lengths()[slot];
            residual = decode(new Variant(encoded.copy(slot), metadata), 0);
        }
        Vector typed = part(vector, group, TYPED, slot);
        if (typed == null) {
            return residual;
        }
        Field shape = requireNonNull(group.child(TYPED));
        if (typed instanceof Vector.Repeated lists) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (int i = lists.offsets()[slot]; i < lists.offsets()[slot + 1]; i++) {
                elements.add(value(lists.children().get(0), shape.children().get(0), i));
            }
            return elements;
        }
        if (!(typed instanceof Vector.Struct)) {
            return SCALARS.get(typed, slot, shape, shape);
        }
        Map<Object, @Nullable Object> fields = new TreeMap<>();
        if (residual instanceof Map<?, ?> others) {
            fields.putAll(others);
        }
        for (int i = 0; i < shape.children().size(); i++) {
            Vector values = typed.children().get(i);
            Field field = shape.children().get(i);
            // With neither part, the object lacks the field.
            if (part(values, field, RESIDUAL, slot) != null || part(values, field, TYPED, slot) != null) {
                fields.put(field.storedName(), value(values, field, slot));
            }
        }
        return fields;
    }

    private @Nullable Object decode(Variant variant, int depth) throws IOException {
        if (depth > MAX_DEPTH || --valuesLeft < 0) {
            throw new IOException("a VARIANT value is damaged, or nests more than " + MAX_DEPTH + " deep");
        }
        if (variant.getType() == Variant.Type.OBJECT) {
            Map<String, @Nullable Object> fields = new TreeMap<>();
            for (int i = 0; i < variant.numObjectElements(); i++) {
                Variant.ObjectField field = variant.getFieldAtIndex(i);
                fields.put(field.key, decode(field.value, depth + 1));
            }
            return fields;
        }
        if (variant.getType() == Variant.Type.ARRAY) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (int i = 0; i < variant.numArrayElements(); i++) {
                elements.add(decode(variant.getElementAtIndex(i), depth + 1));
            }
            return elements;
        }
        return scalar(variant);
    }

    private static @Nullable Object scalar(Variant variant) {
        return switch (variant.getType()) {
            case NULL, OBJECT, ARRAY -> null;
            case BOOLEAN -> variant.getBoolean();
            case BYTE, SHORT, INT, LONG -> variant.getLong();
            case FLOAT -> variant.getFloat();
            case DOUBLE -> variant.getDouble();
            case DECIMAL4, DECIMAL8, DECIMAL16 -> variant.getDecimal();
            case STRING -> variant.getString();
            case UUID -> variant.getUUID();
            case DATE -> LocalDate.ofEpochDay(variant.getInt());
            case TIME -> time(variant, Type.time(6));
            case TIMESTAMP_TZ -> time(variant, Type.timestamp(true, 6));
            case TIMESTAMP_NTZ -> time(variant, Type.timestamp(false, 6));
            case TIMESTAMP_NANOS_TZ -> time(variant, Type.timestamp(true, 9));
            case TIMESTAMP_NANOS_NTZ -> time(variant, Type.timestamp(false, 9));
            case BINARY -> {
                ByteBuffer stored = variant.getBinary();
                byte[] bytes = new byte[stored.remaining()];
                stored.get(bytes);
                yield bytes;
            }
        };
    }

    private static @Nullable Object time(Variant variant, Type type) {
        Field field = Field.of("", type, List.of());
        return SCALARS.get(new Vector.Longs(1, null, new long[] {variant.getLong()}), 0, field, field);
    }

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        if (value instanceof Map<?, ?> fields) {
            out.writeStartObject();
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                out.writeFieldName(String.valueOf(field.getKey()));
                write(field.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> elements) {
            out.writeStartArray();
            for (Object element : elements) {
                write(element, out);
            }
            out.writeEndArray();
        } else if (value == null) {
            out.writeNull();
        } else if (value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            out.writeRawValue(ValueText.of(value, ZoneOffset.UTC));
        } else {
            out.writeString(ValueText.of(value, ZoneOffset.UTC));
        }
    }
}
