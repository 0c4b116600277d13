package dev.winnow.key;

import java.util.Arrays;
import java.util.List;

/** One key for the values of several columns in a row. */
final class CompositeScheme extends ValueScheme {
    static final String NAME = "composite";

    /** More than this would take longer to look up than they could save. */
    private static final int MAX_COMBINATIONS = 1_000_000;

    @Override
    public List<String> words() {
        return List.of(NAME);
    }

    @Override
    public Probe join(List<Probe> parts) {
        for (Probe part : parts) {
            if (!part.isUsable()) {
                return part;
            }
        }
        long[] keys = parts.get(0).keys();
        for (Probe part : parts.subList(1, parts.size())) {
            long[] earlier = keys;
            long[] next = part.keys();
            if ((long) earlier.length * next.length > MAX_COMBINATIONS) {
                return new Probe.Unusable("the lists make more than " + MAX_COMBINATIONS + " combinations");
            }
            keys = new long[earlier.length * next.length];
            Arrays.setAll(keys, i -> Keys.combine(earlier[i / next.length], next[i % next.length]));
        }
        return Probe.anyKey(keys);
    }
}
