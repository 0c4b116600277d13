package dev.winnow.spark.tree;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** Spark's schemas in the core's terms. */
public final class RowSchemas {
    private RowSchemas() {}

    public static Field root(StructType schema) {
        return field("", schema);
    }

    private static Field field(String name, DataType type) {
        if (type instanceof StructType struct) {
            return Field.of(
                    name,
                    Type.STRUCT,
                    Stream.of(struct.fields())
                            .map(child -> field(child.name(), child.dataType()))
                            .toList());
        }
        if (type instanceof ArrayType list) {
            return Field.of(name, Type.LIST, List.of(field(Field.ELEMENT, list.elementType())));
        }
        if (type instanceof MapType map) {
            return Field.of(
                    name, Type.MAP, List.of(field(Field.KEY, map.keyType()), field(Field.VALUE, map.valueType())));
        }
        return Field.of(name, primitive(type), List.of());
    }

    /** {@link Type#NULL} for a type that has no keys, such as an interval. */
    private static Type primitive(DataType type) {
        if (type instanceof StringType) {
            return Type.STRING;
        }
        if (type instanceof DecimalType decimal) {
            return Type.decimal(decimal.precision(), decimal.scale());
        }
        return switch (type.typeName()) {
            case "binary" -> Type.BINARY;
            case "variant" -> Type.VARIANT;
            case "boolean" -> Type.BOOLEAN;
            case "byte", "short", "integer", "long" -> Type.integer(Byte.SIZE * type.defaultSize());
            case "float", "double" -> Type.floating(Byte.SIZE * type.defaultSize());
            case "date" -> Type.DATE;
            case "timestamp", "timestamp_ntz" -> Type.timestamp(type.typeName().equals("timestamp"), 6);
            default -> Type.NULL;
        };
    }
}
