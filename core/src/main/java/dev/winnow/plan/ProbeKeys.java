package dev.winnow.plan;

import dev.winnow.data.Bounds;
import dev.winnow.data.Field;
import dev.winnow.data.TableSchema;
import dev.winnow.data.Type;
import dev.winnow.key.Keys;
import dev.winnow.predicate.BoundPredicate;
import dev.winnow.predicate.Reference;
import dev.winnow.predicate.ValueSet;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a row must have to pass, or why there are none to look up.
 *
 * @param keys in rising order
 * @param obstacle empty if the keys can be used
 */
record ProbeKeys(long[] keys, String obstacle) {
    /** More pairs than this would take longer to look up than they could save. */
    private static final int MAX_COMBINATIONS = 1_000_000;

    private static final String ANCIENT = "calendars disagree on dates before 1900";

    boolean usable() {
        return obstacle.isEmpty();
    }

    static ProbeKeys none(String obstacle) {
        return new ProbeKeys(new long[0], obstacle);
    }

    /** The keys of a predicate's values in each type that the table's files store its column in. */
    static ProbeKeys of(BoundPredicate predicate, List<String> indexedColumn, int prefix, TableSchema table) {
        if (predicate.matchesNull()) {
            return none("the test is true of nulls, which have no key");
        }
        if (predicate.isNegated()) {
            return none("a negation is true of every other key");
        }
        LongStream.Builder keys = LongStream.builder();
        Set<Type> done = new HashSet<>();
        for (Field schema : table.fileSchemas()) {
            Field tested = predicate.in(schema).access().target();
            // Where the file lacks the column, no row passes and no key is needed.
            if (tested == null) {
                continue;
            }
            Reference indexed = Reference.find(schema, indexedColumn);
            if (indexed == null
                    || !indexed.target().equals(tested)
                    || tested.type().isNested()) {
                return none("in some files that name means another column");
            }
            if (done.add(tested.type())) {
                String obstacle = addKeys(predicate.in(schema).values(), prefix, keys);
                if (!obstacle.isEmpty()) {
                    return none(obstacle);
                }
            }
        }
        return sorted(keys.build().toArray());
    }

    /** The keys of one value of a predicate's column, which the files store in these types. */
    static ProbeKeys ofValue(BoundPredicate predicate, @Nullable Object value, List<Type> types, int prefix) {
        long[] keys = {};
        // NULL equals nothing, so it has no key.
        for (int i = 0; value != null && i < types.size(); i++) {
            Type type = types.get(i);
            for (byte[] code : predicate.codesOf(type, value)) {
                if (Bounds.isAncient(type, code)) {
                    return none(ANCIENT);
                }
                keys = Arrays.copyOf(keys, keys.length + 1);
                keys[keys.length - 1] = new Keys(type, prefix).ofCode(code);
            }
        }
        return sorted(keys);
    }

    private static String addKeys(ValueSet values, int prefix, LongStream.Builder into) {
        Keys keys = new Keys(values.type(), prefix);
        byte[][] members = values.keyedCodes();
        if (members == null) {
            byte[] shared = prefix > 0 && values.type().isTextOrBinary() ? values.commonPrefix(prefix) : null;
            if (shared == null) {
                return prefix > 0
                        ? "the test does not fix the first " + prefix + " bytes"
                        : "only =, IN and narrow ranges of whole numbers or times can be looked up";
            }
            members = new byte[][] {shared};
        }
        for (byte[] code : members) {
            if (Bounds.isAncient(values.type(), code)) {
                return ANCIENT;
            }
            into.add(keys.ofCode(code));
        }
        return "";
    }

    /** Each of these keys joined with each of a composite's next part. */
    ProbeKeys and(ProbeKeys next) {
        if (!usable() || !next.usable()) {
            return usable() ? next : this;
        }
        if ((long) keys.length * next.keys.length > MAX_COMBINATIONS) {
            return none("the lists make more than " + MAX_COMBINATIONS + " combinations");
        }
        long[] pairs = new long[keys.length * next.keys.length];
        Arrays.setAll(pairs, i -> Keys.combine(keys[i / next.keys.length], next.keys[i % next.keys.length]));
        return sorted(pairs);
    }

    private static ProbeKeys sorted(long[] keys) {
        Arrays.sort(keys);
        return new ProbeKeys(keys, "");
    }
}
