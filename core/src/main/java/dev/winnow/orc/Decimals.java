package dev.winnow.orc;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Zigzag varints of any length, each with a scale of its own, as whole numbers of the column's scale. */
final class Decimals implements Numbers, WideDecoder.Values {
    private static final int LONG_VARINT_BITS = 63;

    /** Well above the 128 bits and the scale of 38 that writers reach. */
    private static final int MAX_VARINT_BITS = 256;

    private static final int MAX_SCALE = 100;

    private final OrcStream digits;
    private final Integers scales;
    private final Type type;

    /** The halves of the value that was read last. */
    private long high;

    private long low;

    Decimals(OrcStream digits, Integers scales, Type type) {
        this.digits = digits;
        this.scales = scales;
        this.type = type;
    }

    @Override
    public void skip(long count) throws IOException {
        digits.skipVarints(count);
        scales.skip(count);
    }

    @Override
    public void read(long[] into, int from, int to) throws IOException {
        for (int i = from; i < to; i++) {
            advance();
            if (high != low >> 63) {
                throw tooLarge();
            }
            into[i] = low;
        }
    }

    @Override
    public void readCode(byte[] into, int at) throws IOException {
        advance();
        Codes.put128(high, low, into, at);
    }

    private void advance() throws IOException {
        long scale = scales.next();
        long zigzag = 0;
        int bits = 0;
        int last;
        do {
            last = digits.read();
            zigzag |= (last & 0x7FL) << bits;
            bits += 7;
        } while (last >= 0x80 && bits < LONG_VARINT_BITS);
        long missingDigits = type.scale() - scale;
        if (last < 0x80 && missingDigits >= 0 && missingDigits <= Codes.LONG_DIGITS) {
            long value = (zigzag >>> 1) ^ -(zigzag & 1);
            long factor = Codes.powerOfTen((int) missingDigits);
            high = Math.multiplyHigh(value, factor);
            low = value * factor;
        } else {
            finishSlowly(zigzag, last >= 0x80, scale);
        }
    }

    private void finishSlowly(long lowBits, boolean continues, long scale) throws IOException {
        BigInteger zigzag = BigInteger.valueOf(lowBits);
        boolean more = continues;
        for (int bits = LONG_VARINT_BITS; more && bits < MAX_VARINT_BITS; bits += 7) {
            int next = digits.read();
            zigzag = zigzag.or(BigInteger.valueOf(next & 0x7F).shiftLeft(bits));
            more = next >= 0x80;
        }
        if (more || scale < -MAX_SCALE || scale > MAX_SCALE) {
            throw tooLarge();
        }
        BigInteger stored = zigzag.testBit(0) ? zigzag.shiftRight(1).not() : zigzag.shiftRight(1);
        // Hive and Spark round in this way when a value has more digits after the point than its column.
        BigInteger value = new BigDecimal(stored, (int) scale)
                .setScale(type.scale(), RoundingMode.HALF_UP)
                .unscaledValue();
        if (!Codes.fits(value, type.width())) {
            throw tooLarge();
        }
        high = value.shiftRight(Long.SIZE).longValue();
        low = value.longValue();
    }

    private IOException tooLarge() {
        return new IOException("one of its decimals does not fit " + type);
    }
}
