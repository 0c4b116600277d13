package dev.winnow.index;

import dev.winnow.format.DataFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.util.List;

/** Stores a file's schema, so that queries can be bound without opening its footer. */
final class Schemas {
    private Schemas() {}

    static void write(Field field, IndexOutput out) {
        Type type = field.type();
        out.text(field.storedName()).text(type.kind().name());
        out.number(type.precision()).number(type.scale()).number(type.width());
        out.number(Integer.toUnsignedLong(field.ordinal() + 1)).number(Integer.toUnsignedLong(field.fieldId() + 1));
        out.list(field.children(), child -> write(child, out));
    }

    static Field read(IndexInput in) {
        return read(in, 0);
    }

    private static Field read(IndexInput in, int depth) {
        // A bare repeated field of Parquet's is two levels here.
        IndexInput.require(depth <= 2 * DataFile.MAX_DEPTH + 1);
        String name = in.text();
        Type type = new Type(
                Type.Kind.valueOf(in.text()), in.atMost(Integer.MAX_VALUE), in.atMost(1_000), in.atMost(1_000));
        int ordinal = (int) in.number() - 1;
        int fieldId = (int) in.number() - 1;
        List<Field> children = in.list(() -> read(in, depth + 1));
        IndexInput.require(
                switch (type.kind()) {
                    case STRUCT -> true;
                    case LIST -> children.size() == 1;
                    case MAP -> children.size() == 2;
                    default -> children.isEmpty() && depth > 0 && isPossible(type);
                });
        return new Field(name, type, ordinal, fieldId, children);
    }

    private static boolean isPossible(Type type) {
        boolean text = type.isTextOrBinary() || type.kind() == Type.Kind.UUID;
        boolean wide = type.isExactNumber() || type.isTimestamp();
        return text ? type.width() == 0 : type.hasLongCodes() || (wide && type.width() > Long.BYTES);
    }
}
