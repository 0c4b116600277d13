package dev.winnow.index;

import dev.winnow.spi.storage.Storage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * An index as its creator asked for it.
 *
 * @param seekPoints whether to record them and cut small zones; empty to do so only on a local disk
 * @param properties what an engine wants kept with the index, such as a comment; the core ignores them
 */
public record Definition(
        String name, KeySpec keys, OptionalDouble fpp, Optional<Boolean> seekPoints, Map<String, String> properties) {
    /** The zones that a lookup may expect to read in vain when no fpp is given. */
    public static final double DEFAULT_WASTED_ZONES = 0.05;

    /** Leaves seven bits of a posting for its zone. */
    public static final int MAX_BITS = 56;

    private static final int DEFAULT_MIN_BITS = 32;

    /** Small early files must not make a segment so narrow that it cannot merge with later ones. */
    private static final long MIN_KEYS_PER_FILE = 1_000_000;

    /** With seek points where they are the default. */
    public Definition(String name, KeySpec keys, OptionalDouble fpp, Map<String, String> properties) {
        this(name, keys, fpp, Optional.empty(), properties);
    }

    /**
     * The fingerprint width that keeps the promise. A stored key collides with a probe once in 2^bits, and each
     * collision is one zone read in vain.
     */
    public int bitsFor(long keysInTable, long keysInLargestFile) {
        double fingerprints = fpp.isPresent()
                ? Math.max(keysInLargestFile, MIN_KEYS_PER_FILE) / fpp.getAsDouble()
                : Math.max(keysInTable / DEFAULT_WASTED_ZONES, 1L << DEFAULT_MIN_BITS);
        return Math.min(MAX_BITS, Long.SIZE - Long.numberOfLeadingZeros((long) Math.ceil(fingerprints) - 1));
    }

    /** The least fpp of two digits for which {@link #bitsFor} gives this width. */
    public static double fppOf(int bits, long keysInLargestFile) {
        double exact = Math.scalb((double) Math.max(keysInLargestFile, MIN_KEYS_PER_FILE), -bits);
        return new BigDecimal(exact, new MathContext(2, RoundingMode.UP)).doubleValue();
    }

    public Definition withFpp(OptionalDouble other) {
        return new Definition(name, keys, other, seekPoints, properties);
    }

    public boolean seeksIn(Storage data) {
        return seekPoints.orElse(data.readsAreCheap());
    }

    /** The form in which a definition travels to another process; see {@link #of}. */
    public byte[] toBytes() {
        IndexOutput out = new IndexOutput();
        write(out);
        return out.toBytes();
    }

    public static Definition of(byte[] bytes) {
        return read(new IndexInput(ByteBuffer.wrap(bytes), IndexFile.VERSION));
    }

    void write(IndexOutput out) {
        keys.write(out.text(name));
        out.fixed(Double.doubleToLongBits(fpp.orElse(0)));
        out.number(seekPoints.isEmpty() ? 0 : seekPoints.get() ? 1 : 2);
        out.list(
                new TreeMap<>(properties).entrySet(),
                entry -> out.text(entry.getKey()).text(entry.getValue()));
    }

    static Definition read(IndexInput in) {
        String name = in.text();
        KeySpec keys = KeySpec.read(in);
        double fpp = Double.longBitsToDouble(in.fixed());
        IndexInput.require(fpp >= 0 && fpp <= 1);
        int seekPoints = in.version() == 1 ? 0 : in.atMost(2);
        Map<String, String> properties = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            properties.put(in.text(), in.text());
        }
        return new Definition(
                name,
                keys,
                fpp == 0 ? OptionalDouble.empty() : OptionalDouble.of(fpp),
                seekPoints == 0 ? Optional.empty() : Optional.of(seekPoints == 1),
                properties);
    }
}
