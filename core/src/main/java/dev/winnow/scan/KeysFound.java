package dev.winnow.scan;

import dev.winnow.Predicate;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells exactly which keys of a list some rows have. It holds only distinct values, which are no more than the keys. */
final class KeysFound {
    private final Binder binder;
    private final String column;
    private final List<?> keys;
    private final BoundPredicate all;

    /** The codes that were seen, by the type that their files store them in. */
    private final Map<Type, Set<ByteBuffer>> codes = new HashMap<>();

    private final Set<Partition> folders = new HashSet<>();

    KeysFound(Binder binder, String column, List<?> keys) {
        this.binder = binder;
        this.column = column;
        this.keys = keys;
        all = bind(keys);
    }

    private BoundPredicate bind(List<?> some) {
        return binder.bind(Predicate.in(column, some)).predicates().get(0);
    }

    void add(TableFile file, Batch.Values values) {
        if (all.isOnPartition() && file.partition().has(all.reference().column())) {
            folders.add(file.partition());
            return;
        }
        Type type = values.storedAs().type();
        Set<ByteBuffer> seen = codes.computeIfAbsent(type, unused -> new HashSet<>());
        Vector vector = values.stored();
        for (int slot = 0; slot < vector.size(); slot++) {
            if (!vector.isNull(slot)) {
                seen.add(ByteBuffer.wrap(
                        vector instanceof Vector.Longs longs
                                ? Codes.ofLong(Vector.Longs.code(type, longs.values()[slot]))
                                : ((Vector.Bytes) vector).copy(slot)));
            }
        }
    }

    BitSet positions() {
        BitSet found = new BitSet();
        codes.forEach((type, seen) -> {
            for (int key = 0; key < keys.size(); key++) {
                if (all.codesOf(type, keys.get(key)).stream()
                        .map(ByteBuffer::wrap)
                        .anyMatch(seen::contains)) {
                    found.set(key);
                }
            }
        });
        if (!folders.isEmpty()) {
            findInFolders(0, keys.size(), found);
        }
        return found;
    }

    /** A folder's text has no codes. Halving finds the few keys that match one, and leaves the rules to the binder. */
    private void findInFolders(int from, int to, BitSet found) {
        BoundPredicate some = bind(keys.subList(from, to));
        if (folders.stream().noneMatch(folder -> Boolean.TRUE.equals(some.verdict(folder, null)))) {
            return;
        }
        if (to - from == 1) {
            found.set(from);
        } else {
            findInFolders(from, (from + to) >>> 1, found);
            findInFolders((from + to) >>> 1, to, found);
        }
    }
}
