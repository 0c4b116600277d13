package dev.winnow.orc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.winnow.data.Bounds;
import dev.winnow.format.ProbeValues;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.apache.orc.util.Murmur3;

/**
 * Hashes a column's values as ORC's Bloom filters do.
 *
 * @param decimal64 whether short decimals are stored, and hashed, as integers
 */
record OrcFilterHasher(Type type, boolean decimal64) implements ProbeValues.Hasher {
    private static final BigInteger NANOS_PER_MILLI = BigInteger.valueOf(1_000_000);
    private static final int LONGEST_CHAR = 65_536;

    String scheme() {
        return decimal64 ? "orc decimal64" : "orc";
    }

    @Override
    public boolean hash(byte[] code, LongConsumer hashes) {
        // The stored number of such a day depends on the writer's calendar.
        if (Bounds.isAncient(type, code)) {
            return false;
        }
        switch (type.kind()) {
            case INTEGER, DATE -> hashes.accept(ofLong(Codes.toLong(code)));
            case FLOAT -> {
                double value = Codes.toDouble(Codes.toLong(code));
                hashes.accept(ofLong(Double.doubleToLongBits(value)));
                if (value == 0) {
                    hashes.accept(ofLong(Double.doubleToLongBits(-0.0)));
                }
                // Only Java's writer makes all NaNs one.
                return !Double.isNaN(value);
            }
            case DECIMAL -> hashes.accept(ofDecimal(code));
            case TIMESTAMP, INSTANT -> {
                BigInteger millis = Codes.toNumber(code, 0, code.length).divide(NANOS_PER_MILLI);
                hashes.accept(ofLong(millis.longValue()));
                // Until the first second of 1970 has passed, writers and readers round differently.
                return millis.bitLength() < Long.SIZE && millis.longValue() >= 1000;
            }
            case CHAR -> {
                return hashPadded(code, hashes);
            }
            default -> hashes.accept(Murmur3.hash64(code));
        }
        return true;
    }

    private long ofDecimal(byte[] code) {
        if (decimal64 && type.hasLongCodes()) {
            return ofLong(Codes.toLong(code));
        }
        BigDecimal value = new BigDecimal(Codes.toNumber(code, 0, code.length), type.scale());
        return Murmur3.hash64(value.stripTrailingZeros().toPlainString().getBytes(US_ASCII));
    }

    /** Writers pad to the column's length in characters, or not at all. */
    private boolean hashPadded(byte[] code, LongConsumer hashes) {
        int characters = 0;
        for (byte part : code) {
            characters += (part & 0xC0) == 0x80 ? 0 : 1;
        }
        if (type.precision() <= 0 || type.precision() > LONGEST_CHAR) {
            return false;
        }
        hashes.accept(Murmur3.hash64(code));
        if (characters < type.precision()) {
            byte[] padded = Arrays.copyOf(code, code.length + type.precision() - characters);
            Arrays.fill(padded, code.length, padded.length, (byte) ' ');
            hashes.accept(Murmur3.hash64(padded));
        }
        return true;
    }

    /** Thomas Wang's hash, with the signed shifts that the format uses. orc-core does not expose it. */
    private static long ofLong(long value) {
        long hash = (value << 21) - value - 1;
        hash = (hash ^ (hash >> 24)) * 265;
        hash = (hash ^ (hash >> 14)) * 21;
        hash ^= hash >> 28;
        return hash + (hash << 31);
    }
}
