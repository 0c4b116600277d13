package dev.winnow.orc;

import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.OrcProto;

/** Turns ORC's flat list of types into fields, whose ordinals are the column ids. */
final class OrcSchema {
    private static final int MAX_DECIMAL_DIGITS = 38;

    /** Hive 0.11 declared neither precision nor scale. This is how orc-core reads such a column. */
    private static final Type UNDECLARED_DECIMAL = Type.decimal(MAX_DECIMAL_DIGITS, 10);

    private final List<OrcProto.Type> types;
    private final boolean[] repeated;
    private final Field root;
    private int lastColumn = -1;

    OrcSchema(List<OrcProto.Type> types) throws IOException {
        this.types = types;
        repeated = new boolean[types.size()];
        boolean isStruct = !types.isEmpty() && kind(0) == OrcProto.Type.Kind.STRUCT;
        root = isStruct ? field("", 0, 0, false) : Field.of("", Type.STRUCT, List.of(field("_col0", 0, 1, false)));
    }

    Field root() {
        return root;
    }

    /** A column's kind. One from a later format counts as binary, which is how new kinds have been stored. */
    OrcProto.Type.Kind kind(int column) {
        OrcProto.Type type = types.get(column);
        return type.getUnknownFields().hasField(OrcProto.Type.KIND_FIELD_NUMBER)
                ? OrcProto.Type.Kind.BINARY
                : type.getKind();
    }

    /** The column ids of a union's variants, in the order of their tags. */
    List<Integer> variants(int union) {
        return types.get(union).getSubtypesList();
    }

    /** Whether a column lies under a list or a map. */
    boolean isRepeated(int column) {
        return repeated[column];
    }

    /** Whether a column is a decimal that declares no precision. */
    boolean isUndeclaredDecimal(int column) {
        return kind(column) == OrcProto.Type.Kind.DECIMAL && types.get(column).getPrecision() == 0;
    }

    private Field field(String name, int column, int depth, boolean isRepeated) throws IOException {
        // Ids are given in pre-order, so a cycle or a shared child shows as an id that does not rise.
        if (column <= lastColumn || column >= types.size()) {
            throw damaged();
        }
        if (depth > DataFile.MAX_DEPTH) {
            throw DataFile.tooDeep();
        }
        lastColumn = column;
        repeated[column] = isRepeated;
        Type type = type(column);
        List<Field> children = new ArrayList<>();
        if (kind(column) == OrcProto.Type.Kind.UNION) {
            // The tags are the union's own stream, so they share its id.
            children.add(new Field("tag", Type.integer(8), column, Field.NO_ID, List.of()));
        }
        if (type.isNested()) {
            List<String> names = childNames(column);
            if (names.size() != types.get(column).getSubtypesCount()) {
                throw damaged();
            }
            for (int i = 0; i < names.size(); i++) {
                children.add(field(
                        names.get(i), types.get(column).getSubtypes(i), depth + 1, isRepeated || type.isRepeated()));
            }
        }
        return new Field(name, type, column, fieldId(column), children);
    }

    private List<String> childNames(int column) {
        return switch (kind(column)) {
            case LIST -> List.of(Field.ELEMENT);
            case MAP -> List.of(Field.KEY, Field.VALUE);
            case UNION ->
                IntStream.range(0, variants(column).size())
                        .mapToObj(tag -> "field" + tag)
                        .toList();
            default -> types.get(column).getFieldNamesList();
        };
    }

    private Type type(int column) throws IOException {
        return switch (kind(column)) {
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE -> Type.integer(8);
            case SHORT -> Type.integer(16);
            case INT -> Type.integer(32);
            case LONG -> Type.integer(64);
            case FLOAT -> Type.floating(32);
            case DOUBLE -> Type.floating(64);
            case DECIMAL -> isUndeclaredDecimal(column) ? UNDECLARED_DECIMAL : decimal(types.get(column));
            case STRING -> Type.STRING;
            case VARCHAR -> Type.varchar(types.get(column).getMaximumLength());
            case CHAR -> Type.character(types.get(column).getMaximumLength());
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.wideTimestamp(false);
            case TIMESTAMP_INSTANT -> Type.wideTimestamp(true);
            case STRUCT, UNION -> Type.STRUCT;
            case LIST -> Type.LIST;
            case MAP -> Type.MAP;
            default -> Type.BINARY;
        };
    }

    private static Type decimal(OrcProto.Type type) throws IOException {
        if (type.getScale() < 0 || type.getScale() > type.getPrecision() || type.getPrecision() > MAX_DECIMAL_DIGITS) {
            throw damaged();
        }
        return Type.decimal(type.getPrecision(), type.getScale());
    }

    private int fieldId(int column) {
        for (OrcProto.StringPair attribute : types.get(column).getAttributesList()) {
            if (attribute.getKey().equals("iceberg.id") && attribute.getValue().matches("[0-9]{1,9}")) {
                return Integer.parseInt(attribute.getValue());
            }
        }
        return Field.NO_ID;
    }

    private static IOException damaged() {
        return new IOException("its schema is damaged");
    }
}
