package dev.winnow;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** An index to create. Immutable. */
public final class IndexSpec {
    private static final double SMALLEST_FPP = 1e-9;
    private static final int LONGEST_PREFIX = 65_535;

    private final String columns;
    private final @Nullable String name;
    private final OptionalDouble fpp;
    private final OptionalInt prefix;
    private final Optional<Boolean> seekPoints;

    private IndexSpec(
            String columns,
            @Nullable String name,
            OptionalDouble fpp,
            OptionalInt prefix,
            Optional<Boolean> seekPoints) {
        this.columns = columns;
        this.name = name;
        this.fpp = fpp;
        this.prefix = prefix;
        this.seekPoints = seekPoints;
    }

    /**
     * An index on a column ({@code id}), a struct's field ({@code user.id}), a list's elements ({@code tags}), a map's
     * keys and values ({@code attrs}, which makes two indexes), several columns as one key ({@code row,qualifier}),
     * an expression ({@code lower(email)}), or the words or substrings of a string ({@code tokens(message)}, {@code
     * ngrams(message)}).
     */
    public static IndexSpec on(String columns) {
        return new IndexSpec(columns, null, OptionalDouble.empty(), OptionalInt.empty(), Optional.empty());
    }

    /** By default an index is named after its columns. */
    public IndexSpec withName(String indexName) {
        if (indexName.isBlank()) {
            throw new UsageException("An index name cannot be blank. Give a name, or leave it out.");
        }
        return new IndexSpec(columns, indexName, fpp, prefix, seekPoints);
    }

    /**
     * At most this chance that a file without the key is opened. By default the index is sized to read at most 0.05
     * zones in vain for a lookup in the whole table.
     */
    public IndexSpec withFpp(double probability) {
        return new IndexSpec(columns, name, OptionalDouble.of(checkedFpp(probability)), prefix, seekPoints);
    }

    /** The probability, if an index can be built for it. */
    public static double checkedFpp(double probability) {
        if (!(probability >= SMALLEST_FPP && probability < 1)) {
            throw new UsageException("fpp must be at least 1e-9 and below 1, not " + probability + ". Try 0.001.");
        }
        return probability;
    }

    /** Indexes only the first bytes of a string or binary column, so that LIKE 'abc%' and ranges can prune. */
    public IndexSpec withPrefix(int bytes) {
        if (bytes < 1 || bytes > LONGEST_PREFIX) {
            throw new UsageException("A prefix must be 1 to " + LONGEST_PREFIX + " bytes long, not " + bytes + ".");
        }
        return new IndexSpec(columns, name, fpp, OptionalInt.of(bytes), seekPoints);
    }

    /**
     * Whether to record seek points, by which a lookup reads a few kilobytes of each page and not all of it. Finding them
     * reads every column once, so by default that is done only on a local disk. They stay while any index asks for them.
     */
    public IndexSpec withSeekPoints(boolean record) {
        return new IndexSpec(columns, name, fpp, prefix, Optional.of(record));
    }

    public String columns() {
        return columns;
    }

    public Optional<String> name() {
        return Optional.ofNullable(name);
    }

    public OptionalDouble fpp() {
        return fpp;
    }

    public OptionalInt prefix() {
        return prefix;
    }

    public Optional<Boolean> seekPoints() {
        return seekPoints;
    }
}
