package dev.winnow.lakes.delta;

import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.LogValues;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.Names;
import io.delta.kernel.Snapshot;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A Delta table's columns, and the values that its log spells as text. */
final class DeltaSchema {
    private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
    private static final String ID = "delta.columnMapping.id";

    private final String table;
    private final ZoneId zone;
    private final String mapping;
    private final Field root;
    private final List<Field> partitionColumns;
    private final Map<String, String> physicalNames = new HashMap<>();

    DeltaSchema(Snapshot snapshot, String table, ZoneId zone) {
        this.table = table;
        this.zone = zone;
        mapping = snapshot.getTableProperties()
                .getOrDefault("delta.columnMapping.mode", "none")
                .toLowerCase(Locale.ROOT);
        root = Field.of("", Type.STRUCT, fields(snapshot.getSchema()));
        snapshot.getSchema().fields().forEach(column -> physicalNames.put(column.getName(), physicalName(column)));
        partitionColumns = snapshot.getPartitionColumnNames().stream()
                .map(name -> Objects.requireNonNull(root.child(name)))
                .toList();
    }

    Field root() {
        return root;
    }

    /** What the log calls a column. */
    String physicalName(Field column) {
        return Objects.requireNonNull(physicalNames.get(column.name()));
    }

    private String physicalName(StructField field) {
        return mapping.equals("none") ? field.getName() : field.getMetadata().getString(PHYSICAL_NAME);
    }

    private List<Field> fields(StructType struct) {
        List<Field> fields = new ArrayList<>();
        for (StructField field : struct.fields()) {
            int id = mapping.equals("id") ? field.getMetadata().getLong(ID).intValue() : Field.NO_ID;
            fields.add(field(field.getName(), physicalName(field), id, field.getDataType()));
        }
        return fields;
    }

    private Field field(String name, String stored, int id, DataType type) {
        List<String> names = List.of(stored);
        if (type instanceof StructType struct) {
            return Field.declared(name, Type.STRUCT, id, names, fields(struct));
        } else if (type instanceof ArrayType array) {
            return Field.declared(name, Type.LIST, id, names, List.of(part(Field.ELEMENT, array.getElementType())));
        } else if (type instanceof MapType map) {
            return Field.declared(
                    name,
                    Type.MAP,
                    id,
                    names,
                    List.of(part(Field.KEY, map.getKeyType()), part(Field.VALUE, map.getValueType())));
        }
        return Field.declared(name, primitive(name, type), id, names, List.of());
    }

    private Field part(String name, DataType type) {
        return field(name, name, Field.NO_ID, type);
    }

    private Type primitive(String name, DataType type) {
        if (type instanceof DecimalType decimal) {
            return Type.decimal(decimal.getPrecision(), decimal.getScale());
        }
        return switch (type.toString()) {
            case "boolean" -> Type.BOOLEAN;
            case "byte" -> Type.integer(8);
            case "short" -> Type.integer(16);
            case "integer" -> Type.integer(32);
            case "long" -> Type.integer(64);
            case "float" -> Type.floating(32);
            case "double" -> Type.floating(64);
            case "string" -> Type.STRING;
            case "binary" -> Type.BINARY;
            case "date" -> Type.DATE;
            case "timestamp" -> Type.timestamp(true, 6);
            case "timestamp_ntz" -> Type.timestamp(false, 6);
            default -> throw LogFailures.unsupported(table, "the field " + Names.quote(name) + " of type " + type);
        };
    }

    Partition partition(Map<String, String> texts) {
        Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        byName.putAll(texts);
        Map<String, Vector> constants = new HashMap<>();
        for (Field column : partitionColumns) {
            String text = byName.get(physicalName(column));
            // The protocol makes an empty text a null, whatever the type.
            constants.put(
                    column.name(),
                    LogValues.constant(
                            column.type(), text == null || text.isEmpty() ? null : value(column.type(), text)));
        }
        return Partition.of(constants, Map.of());
    }

    /** As in Spark, a partition's timestamp without an offset is in the reader's time zone. */
    private Object value(Type type, String text) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case FLOAT -> type.precision() == 32 ? Float.parseFloat(text) : Double.parseDouble(text);
            case DATE -> LocalDate.parse(text).toEpochDay();
            case TIMESTAMP, INSTANT -> {
                Instant time = LogValues.instant(text, type.kind() == Type.Kind.INSTANT ? zone : ZoneOffset.UTC);
                if (time == null) {
                    throw LogFailures.unsupported(
                            table, "the partition value " + Names.excerpt(text) + " for a timestamp");
                }
                yield micros(time);
            }
            default -> text;
        };
    }

    static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
    }
}
