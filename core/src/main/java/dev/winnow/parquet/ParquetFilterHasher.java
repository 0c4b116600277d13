package dev.winnow.parquet;

import dev.winnow.data.Bounds;
import dev.winnow.filter.BloomFilter;
import dev.winnow.format.ProbeValues;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import java.math.BigInteger;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Hashes a column's values as Parquet's Bloom filters do: by their stored bytes. */
record ParquetFilterHasher(Leaf leaf) implements ProbeValues.Hasher {
    /** Why a value does not tell which bytes the column would store for it, or null if it does. */
    @Nullable
    String obstacle() {
        Type type = leaf.type();
        return switch (leaf.physical()) {
            case BOOLEAN -> "writers do not insert booleans";
            case INT96 -> "an INT96 time has more than one stored form";
            case BYTE_ARRAY -> type.kind() == Type.Kind.DECIMAL ? "such a decimal has more than one stored form" : null;
            case FIXED_LEN_BYTE_ARRAY -> type.kind() == Type.Kind.FLOAT ? "FLOAT16 is not probed" : null;
            case INT64 ->
                type.kind() == Type.Kind.UNSIGNED && type.hasLongCodes()
                        ? "its type is narrower than its storage"
                        : null;
            default -> null;
        };
    }

    String scheme() {
        return "parquet " + leaf.physical() + leaf.width();
    }

    @Override
    public boolean hash(byte[] code, LongConsumer hashes) {
        Type type = leaf.type();
        // The stored number of such a day depends on the writer's calendar.
        if (type.kind() == Type.Kind.NULL || Bounds.isAncient(type, code)) {
            return false;
        }
        if (type.width() == 0) {
            hashes.accept(BloomFilter.hash(code));
        } else if (type.kind() == Type.Kind.FLOAT) {
            double value = Codes.toDouble(Codes.toLong(code));
            hashes.accept(ofFloat(value));
            if (value == 0) {
                hashes.accept(ofFloat(-0.0));
            }
            // NaN has millions of bit patterns.
            return !Double.isNaN(value);
        } else if (leaf.isBinary()) {
            BigInteger number = Codes.toNumber(code, 0, code.length);
            // A number that does not fit the column's bytes is not stored in it.
            if (Codes.fits(number, leaf.width())) {
                byte[] stored = Codes.ofNumber(number, leaf.width());
                stored[0] ^= (byte) 0x80;
                hashes.accept(BloomFilter.hash(stored));
            }
        } else {
            hashes.accept(ofNumber(Codes.toNumber(code, 0, code.length).longValue()));
        }
        return true;
    }

    /** Gives the hash of each value, and for a float also those under which other readers look for its equals. */
    void hash(Stored values, LongConsumer hashes) {
        boolean floats = !values.binary && leaf.type().kind() == Type.Kind.FLOAT;
        for (int i = 0; i < values.size; i++) {
            if (values.binary) {
                hashes.accept(BloomFilter.hash(values.buffers[i], values.starts[i], values.lengths[i]));
                continue;
            }
            long bits = values.numbers[i];
            hashes.accept(ofNumber(bits));
            if (floats) {
                double value = isNarrow() ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
                if (value == 0 || Double.isNaN(value)) {
                    hashes.accept(ofFloat(value == 0 ? -value : Double.NaN));
                }
            }
        }
    }

    private long ofFloat(double value) {
        return ofNumber(isNarrow() ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value));
    }

    private long ofNumber(long bits) {
        return isNarrow() ? BloomFilter.hashInt32((int) bits) : BloomFilter.hash(bits);
    }

    private boolean isNarrow() {
        return leaf.width() == Integer.BYTES;
    }
}
