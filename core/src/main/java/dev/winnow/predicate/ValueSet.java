package dev.winnow.predicate;

import dev.winnow.data.Bounds;
import dev.winnow.format.ProbeValues;
import dev.winnow.search.Search;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import org.jspecify.annotations.Nullable;

/**
 * The non-null values of one stored type that pass a predicate, as {@linkplain Codes codes}. Rows, zone maps, page
 * statistics and index probes are all judged by the same set, so they cannot disagree.
 */
public abstract sealed class ValueSet
        permits PointSet, RangeSet, PatternSet, MicrosecondSet, PrintedSet, MappedSet, MatchSet, CoarseSet {
    private final Type type;

    ValueSet(Type type) {
        this.type = type;
    }

    public final Type type() {
        return type;
    }

    /** Sets the flag of each slot whose value is in the set, and clears the others. Null slots get either. */
    abstract void mark(Vector vector, boolean[] flags);

    /**
     * False only if no code from {@code min} to {@code max}, both included, is in the set. Bounds prove nothing of a set that
     * does not follow the order of the codes, such as one that searches or changes the values first.
     */
    boolean overlaps(byte[] min, byte @Nullable [] max) {
        return true;
    }

    /** Every code in the set, if they are few enough to look up one by one. */
    public byte @Nullable [][] members() {
        return null;
    }

    /** A code for every key that the set's values have, if those are few enough to look up one by one. */
    public byte @Nullable [][] keyedCodes() {
        return members();
    }

    /** The members as a file's own filters are asked for them, or null if there are no {@link #members}. */
    public final @Nullable ProbeValues probeValues() {
        byte[][] members = members();
        return members == null ? null : new ProbeValues(members, this::containsAny);
    }

    private boolean containsAny(Vector values) {
        boolean[] flags = new boolean[values.size()];
        mark(values, flags);
        for (boolean flag : flags) {
            if (flag) {
                return true;
            }
        }
        return false;
    }

    /** What a set of strings asks of their insides; null if keys cannot tell that. */
    public @Nullable Search search() {
        return null;
    }

    /** The first bytes of every code in the set, if they all have the same. */
    public byte @Nullable [] commonPrefix(int length) {
        return null;
    }

    /** How many leading bytes all strings in the set share, up to the limit; 0 for any other type. */
    public final int commonPrefixLength(int limit) {
        int length = 0;
        while (type.isTextOrBinary() && length < limit && commonPrefix(length + 1) != null) {
            length++;
        }
        return length;
    }

    /** False only if the bounds prove that no value is in the set. */
    public final boolean mayOverlap(Bounds bounds) {
        if (!bounds.mayHaveValues()) {
            return false;
        }
        if (bounds.mayHaveNaN() && type.kind() == Type.Kind.FLOAT && contains(Codes.ofLong(Codes.NAN))) {
            return true;
        }
        return overlaps(bounds.min() == null ? Literals.BELOW_ALL : bounds.min(), bounds.max());
    }

    final boolean contains(byte[] code) {
        return containsAny(Vector.ofCode(type, code));
    }

    /** A vector's values as codes. */
    final long[] codes(Vector.Longs vector) {
        if (type.kind() != Type.Kind.FLOAT) {
            return vector.values();
        }
        long[] codes = new long[vector.size()];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = Vector.Longs.code(type, vector.values()[i]);
        }
        return codes;
    }
}
