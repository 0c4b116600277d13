package dev.winnow.scan;

import dev.winnow.Predicate;
import dev.winnow.format.ColumnReaders;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Binder;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.FileMatch;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells exactly which keys of a list some rows have. */
final class KeysFound {
    private final Binder binder;
    private final Function<List<?>, Predicate> oneOf;
    private final List<?> keys;
    private final BoundPredicate all;
    private final BitSet found = new BitSet();

    /** The codes in a plain column, by the type that their files store them in. They are no more than the keys have. */
    private final Map<Type, Set<ByteBuffer>> codes = new HashMap<>();

    /** What has no codes to compare: a file's folders, or values that go through functions first. */
    private final List<Witness> witnesses = new ArrayList<>();

    private long witnessBytes;
    private @Nullable TableFile latest;

    /** With no values, the file's constants speak for all its rows. */
    private record Witness(TableFile file, @Nullable Vector values) {
        Optional<Witness> passing(BoundPredicate predicate) {
            if (values == null) {
                return Optional.of(this)
                        .filter(unused -> predicate.verdict(file.partition(), file.schema()) == FileMatch.ALL_ROWS);
            }
            boolean[] passes = predicate.in(file.schema()).evaluateEach(values);
            int[] slots = IntStream.range(0, values.size())
                    .filter(slot -> passes[slot])
                    .toArray();
            return slots.length == 0
                    ? Optional.empty()
                    : Optional.of(new Witness(file, values.select(slots, slots.length)));
        }
    }

    /** The function makes the predicate that a row has one of some keys. */
    KeysFound(Binder binder, Function<List<?>, Predicate> oneOf, List<?> keys) {
        this.binder = binder;
        this.oneOf = oneOf;
        this.keys = keys;
        all = bind(keys);
    }

    private BoundPredicate bind(List<?> some) {
        return binder.bind(oneOf.apply(some)).predicates().get(0);
    }

    /** The field whose values {@link #add} takes. */
    Reference reference() {
        return all.reference();
    }

    void add(TableFile file, Batch.Values values) {
        Vector vector = values.stored();
        if (all.verdict(file.partition(), file.schema()) != FileMatch.UNKNOWN) {
            if (latest == null || latest.number() != file.number()) {
                witnesses.add(new Witness(file, null));
            }
            latest = file;
        } else if (all.expression().calls().isEmpty()) {
            addCodes(values.storedAs().type(), vector);
        } else {
            witnesses.add(new Witness(file, vector));
            witnessBytes += vector.bytes();
            if (witnessBytes > 8 * ColumnReaders.BATCH_BYTES) {
                testWitnesses();
            }
        }
    }

    private void addCodes(Type type, Vector vector) {
        Set<ByteBuffer> seen = codes.computeIfAbsent(type, unused -> new HashSet<>());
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
        codes.forEach((type, seen) -> {
            for (int key = 0; key < keys.size(); key++) {
                if (all.codesOf(type, keys.get(key)).stream()
                        .map(ByteBuffer::wrap)
                        .anyMatch(seen::contains)) {
                    found.set(key);
                }
            }
        });
        testWitnesses();
        return found;
    }

    private void testWitnesses() {
        testWitnesses(0, keys.size(), witnesses);
        witnesses.clear();
        witnessBytes = 0;
    }

    /** Halves the keys, each half with the witnesses that pass it, so that the rules of comparison stay in one place. */
    private void testWitnesses(int from, int to, List<Witness> candidates) {
        if (candidates.isEmpty() || found.nextClearBit(from) >= to) {
            return;
        }
        BoundPredicate some = bind(keys.subList(from, to));
        List<Witness> passing = candidates.stream()
                .flatMap(witness -> witness.passing(some).stream())
                .toList();
        if (to - from > 1) {
            testWitnesses(from, (from + to) >>> 1, passing);
            testWitnesses((from + to) >>> 1, to, passing);
        } else if (!passing.isEmpty()) {
            found.set(from);
        }
    }
}
