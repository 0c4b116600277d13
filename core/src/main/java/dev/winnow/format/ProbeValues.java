package dev.winnow.format;

import dev.winnow.spi.data.Vector;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The few values that a test can accept, in one stored type. One serves all files of a query. Thread-safe. */
public final class ProbeValues {
    /** Hashing and probing this many keys costs less than any read. */
    private static final int ALWAYS_AFFORDABLE = 256;

    private static final int ROWS_PER_KEY = 8;

    private final byte[][] codes;
    private final Predicate<Vector> anyAccepted;
    private final Map<String, Optional<long[]>> hashes = new ConcurrentHashMap<>();

    /** How one format and kind of column hashes values. */
    @FunctionalInterface
    public interface Hasher {
        /** Gives the hash of every stored form that reads as this code. False if those forms are not all known. */
        boolean hash(byte[] code, LongConsumer hashes);
    }

    /**
     * Creates the set.
     *
     * @param codes the values; a timestamp of 128 bits may stand for others in its millisecond
     * @param anyAccepted whether a vector without nulls has a value that passes the test
     */
    public ProbeValues(byte[][] codes, Predicate<Vector> anyAccepted) {
        this.codes = codes;
        this.anyAccepted = anyAccepted;
    }

    public boolean isAnyIn(Vector values) {
        return anyAccepted.test(values);
    }

    /** Whether probing one filter for each value is much cheaper than decoding this many rows. */
    public boolean isCheaperThan(long rows) {
        return codes.length <= Math.max(ALWAYS_AFFORDABLE, rows / ROWS_PER_KEY);
    }

    /**
     * The hashes to probe, or null if some value cannot be probed.
     *
     * @param scheme equal for hashers that hash alike, so that the work is done once
     */
    public long @Nullable [] hashes(String scheme, Hasher hasher) {
        return hashes.computeIfAbsent(scheme, unused -> Optional.ofNullable(hashAll(codes, hasher)))
                .orElse(null);
    }

    /** The hashes of these codes, or null if one cannot be probed. */
    public static long @Nullable [] hashAll(byte[][] codes, Hasher hasher) {
        LongStream.Builder all = LongStream.builder();
        for (byte[] code : codes) {
            if (!hasher.hash(code, all)) {
                return null;
            }
        }
        return all.build().toArray();
    }
}
