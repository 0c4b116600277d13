package dev.winnow.key;

import dev.winnow.IndexSpec;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.Type;
import java.util.List;

/** One key for the first bytes of each string. */
final class PrefixScheme extends ValueScheme {
    static final String NAME = "prefix";

    private final int bytes;

    PrefixScheme(int bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("a prefix of " + bytes + " bytes");
        }
        this.bytes = bytes;
    }

    @Override
    public List<String> words() {
        return List.of(NAME, Integer.toString(bytes));
    }

    @Override
    public boolean isLossy() {
        return true;
    }

    @Override
    Keys keys(Type type) {
        return new Keys(type, bytes);
    }

    @Override
    public Probe probe(ValueSet values) {
        if (values.keyedCodes() != null) {
            return super.probe(values);
        }
        byte[] shared = values.type().isTextOrBinary() ? values.commonPrefix(bytes) : null;
        return shared == null
                ? new Probe.Unusable("the values that can match do not all start with the same " + bytes + " bytes")
                : probe(values.type(), new byte[][] {shared});
    }

    @Override
    public boolean serves(KeyScheme other) {
        return other.equals(VALUE) || (other instanceof PrefixScheme longer && longer.bytes >= bytes);
    }

    @Override
    public int fineness() {
        return bytes;
    }

    @Override
    public IndexSpec toSpec(String columns) {
        return IndexSpec.on(columns).withPrefix(bytes);
    }

    @Override
    public String indexName(String columns) {
        return columns + "_prefix" + bytes;
    }
}
