package dev.winnow.spi.data;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Order-preserving codes of values.
 *
 * <ul>
 *   <li>Booleans, integers, decimals, dates, times and timestamps are whole numbers of their type's unit.
 *   <li>A float of any width is its double's bits, rearranged so that both zeros are equal and NaN is greatest.
 *   <li>Strings, binaries and UUIDs are their bytes.
 * </ul>
 *
 * As bytes, a number is big-endian with its sign bit flipped, and as wide as {@link Type#width()}.
 */
public final class Codes {
    public static final long NAN = ofDouble(Double.NaN);

    /** The most decimal digits that always fit a long. */
    public static final int LONG_DIGITS = 18;

    private static final long[] POWERS_OF_TEN = new long[LONG_DIGITS + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
        }
    }

    private Codes() {}

    /** The units that make one whole at a scale of up to {@link #LONG_DIGITS}. */
    public static long powerOfTen(int scale) {
        return POWERS_OF_TEN[scale];
    }

    public static long ofDouble(double value) {
        // Adding zero turns -0.0 into 0.0, and doubleToLongBits makes all NaNs one.
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    public static double toDouble(long code) {
        return Double.longBitsToDouble(code ^ ((code >> 63) >>> 1));
    }

    public static byte[] ofLong(long code) {
        return ByteBuffer.allocate(Long.BYTES).putLong(0, code ^ Long.MIN_VALUE).array();
    }

    public static long toLong(byte[] code) {
        return ByteBuffer.wrap(code).getLong(0) ^ Long.MIN_VALUE;
    }

    public static boolean fits(BigInteger number, int width) {
        return number.bitLength() < 8 * width;
    }

    public static byte[] ofNumber(BigInteger number, int width) {
        byte[] digits = number.toByteArray();
        byte[] code = new byte[width];
        putTwosComplement(digits, 0, digits.length, code, 0, width);
        return code;
    }

    public static BigInteger toNumber(byte[] code, int start, int width) {
        byte[] digits = Arrays.copyOfRange(code, start, start + width);
        digits[0] ^= (byte) 0x80;
        return new BigInteger(digits);
    }

    /** Writes the code of a big-endian two's-complement number of any length. */
    public static void putTwosComplement(byte[] digits, int start, int length, byte[] code, int at, int width) {
        byte sign = (byte) (length == 0 ? 0 : digits[start] >> 7);
        int kept = Math.min(length, width);
        for (int i = 0; i < length - kept; i++) {
            if (digits[start + i] != sign || digits[start + i + 1] >> 7 != sign) {
                throw new ArithmeticException("a decimal has more digits than its type allows");
            }
        }
        Arrays.fill(code, at, at + width - kept, sign);
        System.arraycopy(digits, start + length - kept, code, at + width - kept, kept);
        code[at] ^= (byte) 0x80;
    }

    /** Writes the 16-byte code of a 128-bit number. */
    public static void put128(long high, long low, byte[] code, int at) {
        ByteBuffer.wrap(code).putLong(at, high ^ Long.MIN_VALUE).putLong(at + Long.BYTES, low);
    }

    /** Writes the code of a {@link Type#wideTimestamp}. The nanoseconds may be negative or more than a second. */
    public static void putTimestamp(long seconds, long nanos, byte[] code, int at) {
        long product = seconds * 1_000_000_000L;
        long low = product + nanos;
        long carry = Long.compareUnsigned(low, product) < 0 ? 1 : 0;
        put128(Math.multiplyHigh(seconds, 1_000_000_000L) + (nanos >> 63) + carry, low, code, at);
    }

    /** The least code that is greater than this one. */
    public static byte[] after(byte[] code) {
        return Arrays.copyOf(code, code.length + 1);
    }

    /** The least code that is greater than all that start with the prefix, or null if there is none. */
    public static byte @Nullable [] afterPrefix(byte[] prefix) {
        for (int length = prefix.length; length > 0; length--) {
            if (prefix[length - 1] != (byte) 0xFF) {
                byte[] next = Arrays.copyOf(prefix, length);
                next[length - 1]++;
                return next;
            }
        }
        return null;
    }

    /** The length of the bytes without their trailing spaces. */
    public static int unpadded(byte[] bytes, int start, int length) {
        int kept = length;
        while (kept > 0 && bytes[start + kept - 1] == ' ') {
            kept--;
        }
        return kept;
    }
}
