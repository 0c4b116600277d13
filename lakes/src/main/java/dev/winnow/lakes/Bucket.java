package dev.winnow.lakes;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What one of Iceberg's bucket or truncate transforms gives for every value of a column in a file. */
public record Bucket(int fieldId, String transform, String result) {
    /** False only if the transform gives something else for each of the values with these codes. */
    @SuppressWarnings("unchecked") // A transform takes the values of the type that it is bound to.
    boolean mayHoldAny(Field column, List<byte[]> codes) {
        org.apache.iceberg.types.Type type = icebergType(column.type());
        if (type == null) {
            return true;
        }
        Function<Object, ?> bound = ((Transform<Object, ?>) Transforms.fromString(transform)).bind(type);
        for (byte[] code : codes) {
            Object value = value(column.type(), code);
            if (value == null || result.equals(String.valueOf(bound.apply(value)))) {
                return true;
            }
        }
        return false;
    }

    private static org.apache.iceberg.types.@Nullable Type icebergType(Type type) {
        return switch (type.kind()) {
            case STRING -> Types.StringType.get();
            case UUID -> Types.UUIDType.get();
            case DATE -> Types.DateType.get();
            case INTEGER -> type.equals(Type.integer(64)) ? Types.LongType.get() : Types.IntegerType.get();
            default -> null;
        };
    }

    /** Iceberg's own form of a value, or null if that is not certain. */
    private static @Nullable Object value(Type type, byte[] code) {
        if (type.kind() == Type.Kind.STRING) {
            String text = new String(code, StandardCharsets.UTF_8);
            return Arrays.equals(text.getBytes(StandardCharsets.UTF_8), code) ? text : null;
        } else if (type.kind() == Type.Kind.UUID) {
            ByteBuffer halves = ByteBuffer.wrap(code);
            return new UUID(halves.getLong(), halves.getLong());
        } else if (type.equals(Type.integer(64))) {
            return Codes.toLong(code);
        }
        return (int) Codes.toLong(code);
    }
}
