package dev.winnow.key;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/**
 * Hashes the logical value of a code, so that one probe serves files that store a column differently. Equal values
 * share a key; unequal ones may. A key is the top 63 bits of an XXH3 hash, so it is never negative.
 *
 * <p>Stored indexes depend on every detail here. docs/format.md has the rules.
 *
 * @param prefix the bytes of a string that count, or 0 for all
 */
public record Keys(Type type, int prefix) {
    public static final int BITS = 63;

    private static final Hasher64 HASH = Hashing.xxh3_64();
    private static final int MILLISECONDS = 3;

    /** The key of a composite's parts so far and its next part. */
    public static long combine(long earlier, long next) {
        return HASH.hashLongLongToLong(earlier, next) >>> 1;
    }

    public long ofCode(byte[] code) {
        return type.hasLongCodes() ? ofLong(Codes.toLong(code)) : ofBytes(code, 0, code.length);
    }

    /** Writes the key of each slot that is not null. */
    public void ofVector(Vector vector, long[] keys) {
        if (vector instanceof Vector.Longs longs) {
            for (int i = 0; i < longs.size(); i++) {
                keys[i] = ofLong(Vector.Longs.code(type, longs.values()[i]));
            }
            return;
        }
        Vector.Bytes bytes = (Vector.Bytes) vector;
        for (int i = 0; i < bytes.size(); i++) {
            if (!bytes.isNull(i)) {
                keys[i] = ofBytes(bytes.buffers()[i], bytes.starts()[i], bytes.lengths()[i]);
            }
        }
    }

    public long ofLong(long code) {
        if (type.scale() == 0) {
            return ofNumber(code, 0);
        }
        // Engines round finer timestamps in their own ways, so only the millisecond is keyed.
        return type.isTimeOrTimestamp()
                ? ofNumber(Math.floorDiv(code, type.scale() == 9 ? 1_000_000L : type.scale() == 6 ? 1_000L : 1L), 0)
                : ofNumber(code, type.scale());
    }

    private long ofBytes(byte[] buffer, int start, int length) {
        if (type.width() == 0) {
            int cut = prefix == 0 || !type.isTextOrBinary() ? length : Math.min(length, prefix);
            // Trailing spaces are dropped, so that CHAR and the strings that equal it share a key.
            return HASH.hashBytesToLong(buffer, start, Codes.unpadded(buffer, start, cut)) >>> 1;
        }
        if (type.width() == 2 * Long.BYTES) {
            ByteBuffer code = ByteBuffer.wrap(buffer);
            long low = code.getLong(start + Long.BYTES);
            if ((code.getLong(start) ^ Long.MIN_VALUE) == low >> 63) {
                return ofLong(low);
            }
        }
        BigDecimal number = new BigDecimal(Codes.toNumber(buffer, start, length), type.scale());
        if (type.isTimeOrTimestamp()) {
            return ofNumber(
                    number.setScale(MILLISECONDS, RoundingMode.FLOOR)
                            .unscaledValue()
                            .longValue(),
                    0);
        }
        BigDecimal stripped = number.stripTrailingZeros();
        int scale = Math.max(0, stripped.scale());
        BigInteger digits = stripped.setScale(scale).unscaledValue();
        return digits.bitLength() < Long.SIZE
                ? ofNumber(digits.longValue(), scale)
                : HASH.hashLongLongToLong(HASH.hashBytesToLong(digits.toByteArray()), scale) >>> 1;
    }

    private static long ofNumber(long unscaled, int scale) {
        long digits = unscaled;
        int places = scale;
        while (places > 0 && digits % 10 == 0) {
            digits /= 10;
            places--;
        }
        return (places == 0 ? HASH.hashLongToLong(digits) : HASH.hashLongLongToLong(digits, places)) >>> 1;
    }
}
