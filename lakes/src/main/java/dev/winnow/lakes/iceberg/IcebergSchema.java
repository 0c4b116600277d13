package dev.winnow.lakes.iceberg;

import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.LogValues;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** An Iceberg table's columns, and the values that its metadata supplies for them. Thread-safe. */
final class IcebergSchema {
    private final String table;
    private final Schema schema;
    private final List<Schema> history;
    private final @Nullable NameMapping mapping;
    private final Field root;
    private final Map<String, Vector> defaults = new HashMap<>();
    private final Map<Map<Field, @Nullable Object>, Partition> partitions = new ConcurrentHashMap<>();

    IcebergSchema(TableMetadata metadata, Schema schema, String table) {
        this.table = table;
        this.schema = schema;
        history = metadata.schemas();
        String names = metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        mapping = names == null ? null : NameMappingParser.fromJson(names);
        root = Field.of(
                "", Type.STRUCT, schema.columns().stream().map(this::field).toList());
        for (Field column : root.children()) {
            Object value = schema.findField(column.fieldId()).initialDefault();
            if (value != null && !column.type().isNested()) {
                defaults.put(column.name(), LogValues.constant(column.type(), value));
            }
        }
    }

    Field root() {
        return root;
    }

    org.apache.iceberg.types.Type typeOf(Field column) {
        return schema.findType(column.fieldId());
    }

    private Field field(Types.NestedField field) {
        MappedField mapped = mapping == null ? null : mapping.find(field.fieldId());
        return Field.declared(
                field.name(),
                type(field),
                field.fieldId(),
                mapped == null ? List.of() : List.copyOf(mapped.names()),
                field.type().isNestedType()
                        ? field.type().asNestedType().fields().stream()
                                .map(this::field)
                                .toList()
                        : List.of());
    }

    private Type type(Types.NestedField field) {
        return switch (field.type().typeId()) {
            case BOOLEAN -> Type.BOOLEAN;
            case INTEGER -> Type.integer(32);
            case LONG -> Type.integer(64);
            case FLOAT -> Type.floating(32);
            case DOUBLE -> Type.floating(64);
            case DATE -> Type.DATE;
            case TIME -> Type.time(6);
            case TIMESTAMP -> Type.timestamp(((Types.TimestampType) field.type()).shouldAdjustToUTC(), 6);
            case TIMESTAMP_NANO -> Type.timestamp(((Types.TimestampNanoType) field.type()).shouldAdjustToUTC(), 9);
            case STRING -> Type.STRING;
            case UUID -> Type.UUID;
            case FIXED, BINARY -> Type.BINARY;
            case DECIMAL ->
                Type.decimal(
                        ((Types.DecimalType) field.type()).precision(), ((Types.DecimalType) field.type()).scale());
            case STRUCT -> Type.STRUCT;
            case LIST -> Type.LIST;
            case MAP -> Type.MAP;
            case UNKNOWN -> Type.NULL;
            default ->
                throw LogFailures.unsupported(
                        table, "the field " + Names.quote(field.name()) + " of type " + field.type());
        };
    }

    /** A file's identity partition values, and the defaults of the columns that it may lack. */
    Partition partition(PartitionSpec spec, StructLike values) {
        Map<Field, @Nullable Object> identities = new HashMap<>();
        for (int i = 0; i < spec.fields().size(); i++) {
            PartitionField part = spec.fields().get(i);
            Field column = childWithId(root, part.sourceId());
            if (column != null && part.transform().isIdentity()) {
                identities.put(column, values.get(i, Object.class));
            }
        }
        return partitions.computeIfAbsent(identities, unused -> {
            Map<String, Vector> constants = new HashMap<>();
            identities.forEach(
                    (column, value) -> constants.put(column.name(), LogValues.constant(column.type(), value)));
            return Partition.of(constants, defaults);
        });
    }

    private static @Nullable Field childWithId(Field parent, int id) {
        return parent.children().stream()
                .filter(child -> child.fieldId() == id)
                .findFirst()
                .orElse(null);
    }

    /** The fields from a column down to one that an equality delete compares, which may have been dropped since. */
    List<Field> pathTo(int id) {
        List<Schema> schemas = new ArrayList<>(history);
        schemas.add(schema);
        Collections.reverse(schemas);
        for (Schema version : schemas) {
            for (Types.NestedField column : version.columns()) {
                if (new Schema(column).findField(id) != null) {
                    Field top = field(column);
                    if (schema.findField(column.fieldId()) == null) {
                        // Partition values and defaults go by name, and another column may have this one now.
                        top = Field.declared(
                                top.name() + "#" + top.fieldId(),
                                top.type(),
                                top.fieldId(),
                                top.declaredNames(),
                                top.children());
                    }
                    List<Field> path = pathIn(top, id);
                    if (!path.isEmpty()) {
                        return path;
                    }
                }
            }
        }
        throw LogFailures.unsupported(table, "equality deletes by the unknown field " + id);
    }

    private static List<Field> pathIn(Field field, int id) {
        List<Field> path = new ArrayList<>();
        if (field.type().kind() == Type.Kind.STRUCT) {
            field.children().forEach(child -> path.addAll(pathIn(child, id)));
        }
        if (!path.isEmpty() || (field.fieldId() == id && !field.type().isNested())) {
            path.add(0, field);
        }
        return path;
    }

    boolean needsIds() {
        return mapping == null;
    }

    Set<Integer> withDefaults() {
        return TypeUtil.indexById(schema.asStruct()).values().stream()
                .filter(field -> field.initialDefault() != null)
                .map(Types.NestedField::fieldId)
                .collect(Collectors.toSet());
    }
}
