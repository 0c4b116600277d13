package dev.winnow.key;

import dev.winnow.data.Bounds;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import java.util.List;

/** One key for each whole value. */
sealed class ValueScheme implements KeyScheme permits PrefixScheme, CompositeScheme {
    @Override
    public List<String> words() {
        return List.of("value");
    }

    @Override
    public boolean isLossy() {
        return false;
    }

    Keys keys(Type type) {
        return new Keys(type, 0);
    }

    @Override
    public final Hasher hasher(List<Field> parts) {
        return new RowHasher(parts.stream().map(part -> keys(part.type())).toList());
    }

    @Override
    public Probe probe(ValueSet values) {
        byte[][] codes = values.keyedCodes();
        if (codes == null && values.search() != null) {
            return new Probe.Unusable("it holds whole values, and this test looks inside them");
        }
        return codes == null
                ? new Probe.Unusable("only =, IN and narrow ranges of whole numbers or times can be looked up")
                : probe(values.type(), codes);
    }

    @Override
    public final Probe probe(Type type, byte[][] codes) {
        Keys hasher = keys(type);
        long[] keys = new long[codes.length];
        for (int i = 0; i < keys.length; i++) {
            if (Bounds.isAncient(type, codes[i])) {
                return new Probe.Unusable("calendars disagree on dates before 1900");
            }
            keys[i] = hasher.ofCode(codes[i]);
        }
        return Probe.anyKey(keys);
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof ValueScheme that && words().equals(that.words());
    }

    @Override
    public final int hashCode() {
        return words().hashCode();
    }
}
