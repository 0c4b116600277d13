package dev.winnow.predicate;

import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The timestamps in nanoseconds that are in another set once they are rounded down to microseconds. */
final class MicrosecondSet extends ValueSet {
    private static final BigInteger NANOS_PER_MICRO = BigInteger.valueOf(1_000);

    private final ValueSet rounded;

    private MicrosecondSet(ValueSet rounded) {
        super(rounded.type());
        this.rounded = rounded;
    }

    /** Only INT96 and ORC timestamps change. No engine rounds the nanoseconds that fit a long. */
    static ValueSet of(ValueSet values) {
        Type type = values.type();
        return type.isTimestamp() && !type.hasLongCodes() ? new MicrosecondSet(values) : values;
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        Vector.Bytes stored = (Vector.Bytes) vector;
        Vector.Bytes seen = Vector.Bytes.allocate(stored.size(), stored.nulls());
        for (int i = 0; i < stored.size(); i++) {
            if (!stored.isNull(i)) {
                seen.set(i, roundDown(stored.copy(i)), 0, type().width());
            }
        }
        rounded.mark(seen, flags);
    }

    /** Rounding keeps the order, so the rounded bounds hold for the rounded values. */
    @Override
    boolean overlaps(byte[] min, byte @Nullable [] max) {
        return rounded.overlaps(min.length == 0 ? min : roundDown(min), max == null ? null : roundDown(max));
    }

    /** A key holds only the millisecond, so each of these stands for all the values that round to it. */
    @Override
    public byte @Nullable [][] members() {
        return rounded.members();
    }

    @Override
    public byte @Nullable [][] keyedCodes() {
        return rounded.keyedCodes();
    }

    private static byte[] roundDown(byte[] code) {
        BigInteger nanos = Codes.toNumber(code, 0, code.length);
        return Codes.ofNumber(nanos.subtract(nanos.mod(NANOS_PER_MICRO)), code.length);
    }
}
