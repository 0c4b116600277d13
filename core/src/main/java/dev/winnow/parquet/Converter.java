package dev.winnow.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.nio.ByteBuffer;

/** Turns stored values into vectors of their logical type. Pages and statistics both pass through here. */
record Converter(Leaf leaf, LegacyCalendar calendar) {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** Reuses the stored values' arrays. */
    Vector convert(Stored stored) {
        Type type = leaf.type();
        if (type.kind() == Type.Kind.NULL) {
            return new Vector.Longs(stored.size, null, new long[stored.size]);
        }
        if (!stored.binary) {
            return type.hasLongCodes() ? numbers(stored.numbers, stored.size) : unsignedLongs(stored);
        }
        return switch (type.kind()) {
            case DECIMAL -> type.hasLongCodes() ? shortDecimals(stored) : wideDecimals(stored);
            case FLOAT -> halfFloats(stored);
            case INSTANT -> int96(stored);
            default -> new Vector.Bytes(stored.size, null, stored.buffers, stored.starts, stored.lengths);
        };
    }

    private Vector numbers(long[] values, int size) {
        if (leaf.physical() == org.apache.parquet.format.Type.FLOAT) {
            for (int i = 0; i < size; i++) {
                values[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) values[i]));
            }
        } else if (leaf.type().kind() == Type.Kind.UNSIGNED) {
            for (int i = 0; i < size; i++) {
                values[i] &= 0xFFFFFFFFL;
            }
        } else {
            calendar.rebase(leaf.type(), values, size);
        }
        return new Vector.Longs(size, null, values);
    }

    private Vector unsignedLongs(Stored stored) {
        return wide(stored.size, (i, code, at) -> Codes.put128(0, stored.numbers[i], code, at));
    }

    private static Vector shortDecimals(Stored stored) {
        long[] values = new long[stored.size];
        for (int i = 0; i < stored.size; i++) {
            byte[] digits = stored.buffers[i];
            int start = stored.starts[i];
            long value = stored.lengths[i] == 0 ? 0 : digits[start];
            for (int at = 1; at < stored.lengths[i]; at++) {
                value = Math.multiplyExact(value, 256) | (digits[start + at] & 0xFF);
            }
            values[i] = value;
        }
        return new Vector.Longs(stored.size, null, values);
    }

    private Vector wideDecimals(Stored stored) {
        int width = leaf.type().width();
        return wide(
                stored.size,
                (i, code, at) -> Codes.putTwosComplement(
                        stored.buffers[i], stored.starts[i], stored.lengths[i], code, at, width));
    }

    private static Vector halfFloats(Stored stored) {
        long[] values = new long[stored.size];
        for (int i = 0; i < stored.size; i++) {
            int bits = ByteBuffer.wrap(stored.buffers[i]).order(LITTLE_ENDIAN).getShort(stored.starts[i]);
            int exponent = bits >> 10 & 0x1F;
            int fraction = bits & 0x3FF;
            double magnitude = exponent == 0x1F
                    ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                    : Math.scalb((double) (exponent == 0 ? 2 * fraction : fraction + 0x400), exponent - 25);
            values[i] = Double.doubleToRawLongBits(bits < 0 ? -magnitude : magnitude);
        }
        return new Vector.Longs(stored.size, null, values);
    }

    private Vector int96(Stored stored) {
        int width = leaf.type().width();
        byte[] codes = new byte[Math.multiplyExact(stored.size, width)];
        Vector.Bytes vector = Vector.Bytes.allocate(stored.size, null);
        for (int i = 0; i < stored.size; i++) {
            ByteBuffer value = ByteBuffer.wrap(stored.buffers[i]).order(LITTLE_ENDIAN);
            long nanos = value.getLong(stored.starts[i]);
            long days = value.getInt(stored.starts[i] + Long.BYTES) - JULIAN_DAY_OF_1970;
            // Spark writes from microseconds in a long and lets them overflow; the same overflow undoes that.
            long micros = calendar.rebaseInt96(days * MICROS_PER_DAY + Math.floorDiv(nanos, 1_000));
            long nanoOfSecond = Math.floorMod(micros, 1_000_000L) * 1_000 + Math.floorMod(nanos, 1_000);
            Codes.putTimestamp(Math.floorDiv(micros, 1_000_000), nanoOfSecond, codes, i * width);
            vector.set(i, codes, i * width, width);
        }
        return vector;
    }

    @FunctionalInterface
    private interface CodeWriter {
        void write(int value, byte[] code, int at);
    }

    private Vector wide(int size, CodeWriter writer) {
        int width = leaf.type().width();
        byte[] codes = new byte[Math.multiplyExact(size, width)];
        Vector.Bytes vector = Vector.Bytes.allocate(size, null);
        for (int i = 0; i < size; i++) {
            writer.write(i, codes, i * width);
            vector.set(i, codes, i * width, width);
        }
        return vector;
    }
}
