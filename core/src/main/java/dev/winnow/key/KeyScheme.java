package dev.winnow.key;

import dev.winnow.IndexSpec;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a row becomes keys, and how a predicate becomes a probe for them. The two sides keep one promise: the keys of a
 * row that passes the predicate satisfy the probe. Stored indexes depend on a scheme's keys, so they never change.
 */
public interface KeyScheme {
    KeyScheme VALUE = new ValueScheme();
    KeyScheme COMPOSITE = new CompositeScheme();

    /** Receives a batch of keys, in an array that is reused. */
    @FunctionalInterface
    interface Sink {
        void accept(long[] keys, int count);
    }

    /** Makes the keys of one file's rows. For one thread. */
    @FunctionalInterface
    interface Hasher {
        /** Takes the same rows' values of each part of the key. The elements of lists come as one flat vector. */
        void hash(List<Vector> parts, Sink sink);
    }

    static KeyScheme prefix(int bytes) {
        return new PrefixScheme(bytes);
    }

    /** The scheme that has these {@link #words}. Any others give an {@link IllegalArgumentException}. */
    static KeyScheme of(List<String> words) {
        if (words.size() == 2 && words.get(0).equals(PrefixScheme.NAME)) {
            return prefix(Integer.parseInt(words.get(1)));
        }
        return Stream.of(VALUE, COMPOSITE)
                .filter(scheme -> scheme.words().equals(words))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no key scheme " + words));
    }

    /** The scheme's name and then its arguments, as a definition stores them. */
    List<String> words();

    /** Whether different values share keys by design. A zone that the index names then need not hold a match. */
    boolean isLossy();

    /** Whether a build may cut small zones, if it finds that the keys rarely repeat. */
    default boolean suitsSmallZones() {
        return true;
    }

    /** For a file that stores the parts of the key in these fields. */
    Hasher hasher(List<Field> parts);

    /** The probe for the rows in which one part of the key has a value of this set. */
    Probe probe(ValueSet values);

    /** The probe for the rows in which one part of the key has one of these codes. */
    Probe probe(Type type, byte[][] codes);

    /** The probe for a whole key, from one for each of its parts. */
    default Probe join(List<Probe> parts) {
        return parts.get(0);
    }

    /** Whether this scheme can be probed for every predicate that the other can. */
    default boolean serves(KeyScheme other) {
        return equals(other);
    }

    /** Of two schemes that serve a predicate, the one with the higher number tells more values apart. */
    default int fineness() {
        return isLossy() ? 0 : Integer.MAX_VALUE;
    }

    /** What to ask for to get this scheme on columns that are spelled so. */
    default IndexSpec toSpec(String columns) {
        return IndexSpec.on(columns);
    }

    /** The name of an index on these columns, if nobody chose one. */
    default String indexName(String columns) {
        return columns;
    }
}
