package dev.winnow.key;

import dev.winnow.ColumnPath.Call;
import dev.winnow.IndexSpec;
import dev.winnow.UsageException;
import dev.winnow.predicate.ValueSet;
import dev.winnow.search.Search;
import dev.winnow.search.View;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a row becomes keys, and how a predicate becomes a probe for them. The two sides keep one promise: the keys of a
 * row that passes the predicate satisfy the probe. Stored indexes depend on a scheme's keys, so they never change.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Every scheme is made here, so this is always initialized first.
public interface KeyScheme {
    KeyScheme VALUE = new ValueScheme();
    KeyScheme COMPOSITE = new CompositeScheme();

    /** Receives a batch of keys, in an array that is reused. */
    @FunctionalInterface
    interface Sink {
        void accept(long[] keys, int count);
    }

    /** Makes the keys of one file's rows. For one thread. */
    @FunctionalInterface
    interface Hasher {
        /** Takes the same rows' values of each part of the key. The elements of lists come as one flat vector. */
        void hash(List<Vector> parts, Sink sink);

        /** The next rows begin a zone. Within one, a hasher need not give a key twice. */
        default void startZone() {}

        /** How many of the rows that are left to hash next; 0 if the zone has enough keys and should end. */
        default long nextRows(long left) {
            return left;
        }
    }

    static KeyScheme prefix(int bytes) {
        return new PrefixScheme(bytes);
    }

    /** The scheme of an index on a column inside these functions, of which the innermost comes first. */
    static KeyScheme ofCalls(List<Call> calls) {
        for (int i = 0; i < calls.size() - 1; i++) {
            if (isSearch(calls.get(i))) {
                throw new UsageException(calls.get(i).function() + " must be the outermost function of an index.");
            }
        }
        View view = View.of(calls);
        if (view == null) {
            throw new UsageException("An index cannot take JSON from changed text. Put get_json_object innermost.");
        }
        if (calls.isEmpty() || !isSearch(calls.get(calls.size() - 1))) {
            return of(view);
        }
        return calls.get(calls.size() - 1).function() == Call.Function.TOKENS
                ? new TokenScheme(view.source())
                : new NgramScheme(view.source());
    }

    private static boolean isSearch(Call call) {
        return call.function() == Call.Function.TOKENS || call.function() == Call.Function.NGRAMS;
    }

    private static KeyScheme of(View view) {
        return view.isWhole() ? VALUE : new ExpressionScheme(view);
    }

    /** The scheme that has these {@link #words}. Any others give a {@link RuntimeException}. */
    static KeyScheme of(List<String> words) {
        List<String> arguments = words.subList(1, words.size());
        KeyScheme scheme = switch (words.get(0)) {
            case CompositeScheme.NAME -> COMPOSITE;
            case PrefixScheme.NAME -> prefix(Integer.parseInt(arguments.get(0)));
            case ExpressionScheme.NAME -> of(View.ofWords(arguments));
            case TokenScheme.NAME -> new TokenScheme(View.ofWords(arguments).source());
            case NgramScheme.NAME -> new NgramScheme(View.ofWords(arguments).source());
            default -> VALUE;
        };
        if (!scheme.words().equals(words)) {
            throw new IllegalArgumentException("there is no key scheme " + words);
        }
        return scheme;
    }

    /**
     * The schemes that look inside strings and can be probed for a set, the most fitting first. There are none for what
     * whole values serve.
     *
     * @param ofTokens whether the predicate is has_token
     */
    static List<KeyScheme> searching(ValueSet values, boolean ofTokens) {
        Search search = values.search();
        if (search == null || values.keyedCodes() != null) {
            return List.of();
        }
        KeyScheme tokens = new TokenScheme(search.view().source());
        KeyScheme ngrams = new NgramScheme(search.view().source());
        return Stream.of(of(search.view()), ofTokens ? tokens : ngrams, ofTokens ? ngrams : tokens)
                .filter(scheme -> scheme.probe(values).isUsable())
                .toList();
    }

    /** The scheme's name and then its arguments, as a definition stores them. */
    List<String> words();

    /** Whether different values share keys by design. A zone that the index names then need not hold a match. */
    boolean isLossy();

    /** Whether a value has a key for each word or substring. Most of those repeat, so zones are best kept large. */
    default boolean hasManyKeysPerValue() {
        return false;
    }

    /** The functions around the column in the index's spelling, the innermost first. */
    default List<Call> calls() {
        return List.of();
    }

    /** The words or substrings that a set is probed for, to show to users; empty if the keys are whole values. */
    default List<String> terms(ValueSet values) {
        return List.of();
    }

    /** For a file that stores the parts of the key in these fields. */
    Hasher hasher(List<Field> parts);

    /** The probe for the rows in which one part of the key has a value of this set. */
    Probe probe(ValueSet values);

    /** The probe for the rows in which one part of the key has one of these codes. */
    Probe probe(Type type, byte[][] codes);

    /** The probe for a whole key, from one for each of its parts. */
    default Probe join(List<Probe> parts) {
        return parts.get(0);
    }

    /** Whether this scheme can be probed for every predicate that the other can. */
    default boolean serves(KeyScheme other) {
        return equals(other);
    }

    /** Of two schemes that serve a predicate, the one with the higher number tells more values apart. */
    default int fineness() {
        return isLossy() ? 0 : Integer.MAX_VALUE;
    }

    /** What to ask for to get this scheme on columns that are spelled so. */
    default IndexSpec toSpec(String columns) {
        return IndexSpec.on(columns);
    }

    /** The name of an index on these columns, if nobody chose one. */
    default String indexName(String columns) {
        return Call.spell(columns, calls());
    }
}
