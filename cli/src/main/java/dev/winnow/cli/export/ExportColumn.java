package dev.winnow.cli.export;

import dev.winnow.WinnowException;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A column of a result or a field below one, with its type in the table and in Arrow.
 *
 * @param path its name in messages
 */
record ExportColumn(String name, String path, Type type, ArrowType arrow, List<ExportColumn> children) {
    /** The remedy for a value that Arrow or Parquet cannot hold. */
    static final String USE_TEXT = "Leave the column out, or use a text format such as CSV";

    private static final VarHandle LONG_AT = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static Schema schema(List<ExportColumn> columns) {
        return new Schema(columns.stream().map(column -> column.field(true)).toList());
    }

    private Field field(boolean nullable) {
        if (type.kind() == Type.Kind.MAP) {
            List<Field> pair =
                    List.of(children.get(0).field(false), children.get(1).field(true));
            Field entries = new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair);
            return new Field(name, new FieldType(nullable, arrow, null), List.of(entries));
        }
        Map<String, String> metadata = type.kind() == Type.Kind.UUID
                ? Map.of("ARROW:extension:name", "arrow.uuid", "ARROW:extension:metadata", "")
                : Map.of();
        return new Field(
                name,
                new FieldType(nullable, arrow, null, metadata),
                children.stream().map(child -> child.field(true)).toList());
    }

    /** The bytes of a value that both formats store as one number, or 0 for any other. */
    int numberBytes() {
        return switch (type.kind()) {
            case INTEGER, UNSIGNED, FLOAT -> type.precision() / Byte.SIZE;
            case DATE -> Integer.BYTES;
            case TIME -> type.scale() <= 3 ? Integer.BYTES : Long.BYTES;
            case TIMESTAMP, INSTANT -> Long.BYTES;
            default -> 0;
        };
    }

    /** The bits of each such number. The array may be the vector's own. */
    long[] numbers(Vector vector) {
        if (vector instanceof Vector.Bytes wide) {
            long[] numbers = new long[wide.size()];
            for (int slot = 0; slot < numbers.length; slot++) {
                numbers[slot] = wide.isNull(slot) ? 0 : narrow(wide.buffers()[slot], wide.starts()[slot]);
            }
            return numbers;
        }
        long[] values = ((Vector.Longs) vector).values();
        int bits = Byte.SIZE * numberBytes();
        if (bits == Long.SIZE) {
            return values;
        }
        if (type.kind() == Type.Kind.FLOAT) {
            long[] numbers = new long[vector.size()];
            for (int slot = 0; slot < numbers.length; slot++) {
                float value = (float) Double.longBitsToDouble(values[slot]);
                numbers[slot] = bits == Float.SIZE ? Float.floatToRawIntBits(value) : Float16.toFloat16(value);
            }
            return numbers;
        }
        long least = type.kind() == Type.Kind.UNSIGNED ? 0 : -1L << (bits - 1);
        for (int slot = 0; slot < vector.size(); slot++) {
            if ((values[slot] - least) >>> bits != 0 && !vector.isNull(slot)) {
                throw misfit("a value that is too large for " + type, USE_TEXT);
            }
        }
        return values;
    }

    /** A code of 128 bits as 64. */
    private long narrow(byte[] code, int start) {
        long low = (long) LONG_AT.get(code, start + Long.BYTES);
        if (!(arrow instanceof ArrowType.Timestamp timestamp)) {
            return low; // An unsigned number, whose 64 bits these are.
        }
        boolean fits = ((long) LONG_AT.get(code, start) ^ Long.MIN_VALUE) == low >> 63;
        if (timestamp.getUnit() == TimeUnit.NANOSECOND) {
            if (!fits) {
                throw misfit(
                        "a time outside the years 1678 to 2261, which 64 bits of nanoseconds cannot hold",
                        "Ask for microseconds instead, which on the command line is --microseconds");
            }
            return low;
        }
        if (fits && low % 1_000 == 0) {
            return low / 1_000;
        }
        BigInteger[] micros = Codes.toNumber(code, start, type.width()).divideAndRemainder(BigInteger.valueOf(1_000));
        if (micros[1].signum() != 0 || micros[0].bitLength() >= Long.SIZE) {
            throw misfit("a time that 64 bits of microseconds cannot hold", USE_TEXT);
        }
        return micros[0].longValue();
    }

    /** Neither format allows a map's key to be null, though ORC does. */
    void checkKeys(Vector maps) {
        Vector keys = maps.children().get(0);
        for (int slot = 0; type.kind() == Type.Kind.MAP && slot < keys.size(); slot++) {
            if (keys.isNull(slot)) {
                throw misfit("a null key", USE_TEXT);
            }
        }
    }

    private WinnowException misfit(String what, String remedy) {
        return new WinnowException("Cannot export " + path + ", which has " + what + ". " + remedy + ".");
    }
}
