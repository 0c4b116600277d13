package dev.winnow.advice;

import dev.winnow.IndexStatus;
import dev.winnow.index.KeySpec;
import dev.winnow.log.Shape;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * An index that the table has or could have.
 *
 * @param keys with the columns spelled as in the table's schema
 * @param existing null if it is not built
 * @param forms the ways to have it, the smallest first
 */
record Candidate(KeySpec keys, KeyProfile profile, @Nullable IndexStatus existing, List<Form> forms) {
    /**
     * An index at one fingerprint width.
     *
     * @param fpp what to ask for; empty for the default
     * @param waste the share of the table that each key reads in vain
     */
    record Form(OptionalDouble fpp, int bits, long bytes, double waste) {}

    Candidate withForms(List<Form> others) {
        return new Candidate(keys, profile, existing, others);
    }

    boolean isComposite() {
        return keys.columns().size() > 1;
    }

    /** Whether this index of one column can be probed for a test. */
    boolean serves(Shape test) {
        return keys.columns().get(0).equals(test.column())
                && test.schemes().stream().anyMatch(keys.scheme()::serves);
    }

    /** The keys that this composite is probed for when all these tests must hold; 0 if it cannot be. */
    double combinations(List<Shape> tests) {
        double keyCount = isComposite() ? 1 : 0;
        for (List<String> column : keys.columns()) {
            keyCount *= tests.stream()
                    .filter(test -> test.column().equals(column) && test.values() > 0)
                    .mapToInt(Shape::values)
                    .min()
                    .orElse(0);
        }
        return keyCount;
    }
}
