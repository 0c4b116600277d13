package dev.winnow.key;

import dev.winnow.spi.data.Vector;
import java.util.List;

/** Makes one key of each row's parts. A row with a null part has none. */
final class RowHasher implements KeyScheme.Hasher {
    private final List<Keys> hashers;
    private long[] keys = {};
    private long[] partKeys = {};

    RowHasher(List<Keys> hashers) {
        this.hashers = hashers;
    }

    @Override
    public void hash(List<Vector> parts, KeyScheme.Sink sink) {
        int size = parts.get(0).size();
        if (keys.length < size) {
            keys = new long[size];
            partKeys = new long[parts.size() > 1 ? size : 0];
        }
        hashers.get(0).ofVector(parts.get(0), keys);
        for (int part = 1; part < parts.size(); part++) {
            hashers.get(part).ofVector(parts.get(part), partKeys);
            for (int i = 0; i < size; i++) {
                keys[i] = Keys.combine(keys[i], partKeys[i]);
            }
        }
        sink.accept(keys, dropNulls(parts, size));
    }

    private int dropNulls(List<Vector> parts, int size) {
        if (parts.stream().allMatch(part -> part.nulls() == null)) {
            return size;
        }
        boolean[] dropped = new boolean[size];
        for (Vector part : parts) {
            for (int i = 0; i < size; i++) {
                dropped[i] |= part.isNull(i);
            }
        }
        int kept = 0;
        for (int i = 0; i < size; i++) {
            keys[kept] = keys[i];
            kept += dropped[i] ? 0 : 1;
        }
        return kept;
    }
}
