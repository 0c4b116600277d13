package dev.winnow.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The keys that a zone must have if one of its rows is to pass a predicate: an AND/OR of keys. */
public sealed interface Probe {
    /** One of these keys, which are in rising order. With none, no row passes. */
    record AnyKey(long[] keys) implements Probe {}

    /** All the parts, of which there is at least one. */
    record And(List<Probe> parts) implements Probe {}

    record Or(List<Probe> parts) implements Probe {}

    /** Any zone may hold a match. The reason is a clause for users. It is never a part of another probe. */
    record Unusable(String reason) implements Probe {}

    /** Sorts the array in place. */
    static AnyKey anyKey(long... keys) {
        Arrays.sort(keys);
        return new AnyKey(keys);
    }

    /** An OR. It is unusable if a part is, since that part could be true anywhere. */
    static Probe or(List<Probe> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        LongStream.Builder keys = LongStream.builder();
        List<Probe> others = new ArrayList<>();
        for (Probe part : parts) {
            if (part instanceof Unusable) {
                return part;
            } else if (part instanceof AnyKey any) {
                Arrays.stream(any.keys).forEach(keys);
            } else {
                others.add(part);
            }
        }
        others.add(anyKey(keys.build().toArray()));
        return others.size() == 1 ? others.get(0) : new Or(others);
    }

    /** An AND of at least one part. Leaving out the unusable ones only keeps more zones. */
    static Probe and(List<Probe> parts) {
        List<Probe> usable = parts.stream().filter(Probe::isUsable).toList();
        return usable.isEmpty() ? parts.get(0) : usable.size() == 1 ? usable.get(0) : new And(usable);
    }

    default boolean isUsable() {
        return !(this instanceof Unusable);
    }

    default List<Probe> parts() {
        return List.of();
    }

    /** Every key in the probe, in rising order. */
    default long[] keys() {
        return parts().stream()
                .flatMapToLong(part -> Arrays.stream(part.keys()))
                .sorted()
                .toArray();
    }
}
