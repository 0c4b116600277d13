package dev.winnow.parquet;

import dev.winnow.format.WriterVersions;
import dev.winnow.spi.data.Type;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The program that wrote a file, and the faults that its statistics are known to have. A writer that does not state its
 * version has all the faults of its name.
 *
 * @param version 1,002,003 for 1.2.3; 0 if it is not stated
 */
record Writer(String name, long version) {
    private static final Pattern CREATED_BY = Pattern.compile("(\\S+)(?: version v?(\\S*))?");

    /** Arrow Go and xitongsys/parquet-go share this name. The second states no version. */
    private static final String ARROW_GO = "parquet-go";

    private static final String PARQUET_GO = "github.com/parquet-go/parquet-go";
    private static final String SEGMENT_GO = "github.com/segmentio/parquet-go";
    private static final String POLARS = "polars";
    private static final Set<String> JAVASCRIPT = Set.of("hyparquet", "parquet.js", "parquetjs", "@dsnp/parquetjs");

    static Writer of(@Nullable String createdBy) {
        Matcher match = CREATED_BY.matcher(createdBy == null ? "" : createdBy);
        if (!match.lookingAt()) {
            return new Writer("", 0);
        }
        long version = match.group(2) == null ? 0 : WriterVersions.number(match.group(2));
        return new Writer(match.group(1).toLowerCase(Locale.ROOT), version);
    }

    /** Before 1.8, parquet-mr kept references to reused buffers as its bounds. A nameless writer may be that one. */
    boolean corruptsLegacyBinaryBounds() {
        return version == 0 || isBefore("parquet-mr", 1_008_000);
    }

    boolean comparesEverythingAsSigned() {
        return isBefore("parquet-mr", 1_010_000) || isBefore("parquet-cpp", 1_003_000);
    }

    /** Before 3.0, Arrow C++ compressed each page of version 2, and said in its header that it had not. */
    boolean deniesCompressing() {
        return isArrowCppBefore(3_000_000);
    }

    /** Arrow C++ compared the bytes of decimals wrongly before 4.0. */
    boolean misordersBinaryDecimals() {
        return isArrowCppBefore(4_000_000);
    }

    /** These languages compare strings by their UTF-16 units. */
    boolean ordersTextAsUtf16() {
        return JAVASCRIPT.contains(name) || name.equals("parquet.net");
    }

    /** Whether the bounds of such a column may leave out values, in a page or in a chunk. */
    boolean spoilsBounds(Leaf leaf, boolean hasDictionary) {
        Type.Kind kind = leaf.type().kind();
        return switch (name) {
            // It took the maximum of a chunk from one of its pages.
            case "arrow2" -> true;
            // Only a categorical has a dictionary, and it is ordered by its list of categories.
            case "fastparquet-python" -> hasDictionary;
            // It stored a decimal's bounds as floats.
            case "hyparquet" -> kind == Type.Kind.DECIMAL;
            // It compares decimals of different lengths wrongly.
            case "parquet-rs" -> kind == Type.Kind.DECIMAL && leaf.isByteArray();
            // It began an unsigned column's bounds at the limits of the signed type.
            case ARROW_GO -> kind == Type.Kind.UNSIGNED && version < 18_001_000;
            default -> seesOnlyFirstBatch(leaf, hasDictionary);
        };
    }

    /** Whether a chunk's bounds may be wrong although those of its pages are right. */
    boolean mergesBoundsWrongly(Leaf leaf) {
        Type type = leaf.type();
        return switch (type.kind()) {
            // A page with a NaN has no bounds or NaN for them, and then counts for nothing.
            case FLOAT ->
                isBefore("parquet-mr", 1_010_000)
                        || isBefore("parquet-cpp", 1_004_000)
                        || isBefore("parquet-rs", 5_000_000)
                        || isParquetGoBefore(29_000)
                        || name.equals(POLARS);
            // Polars merges by the stored type: integers as signed, and bytes as unsigned.
            case UNSIGNED -> name.equals(POLARS) && type.precision() >= Integer.SIZE;
            case DECIMAL -> leaf.isBinary() && (name.equals(POLARS) || isParquetGoBefore(20_000));
            // parquet-go kept references to a page's buffer, which the next page overwrote.
            default -> leaf.isBinary() && isParquetGoBefore(20_000);
        };
    }

    /**
     * Whether no null count of such a column proves anything.
     *
     * @param declaresOrder tells today's Polars from the early ones, since none states its version
     */
    boolean miscountsNulls(Leaf leaf, boolean hasDictionary, boolean declaresOrder) {
        return switch (name) {
            // It counted the nulls in a categorical's dictionary, and not those in its rows.
            case "arrow2" -> hasDictionary;
            case POLARS -> hasDictionary && !declaresOrder;
            // It gave 0 for a column of nothing but nulls.
            case "parquet-rs" -> version < 5_000_000;
            // The previews of this version gave even negative counts.
            case "parquet.net" -> version == 6_000_000;
            default -> seesOnlyFirstBatch(leaf, hasDictionary);
        };
    }

    /** Polars gave each page of a dictionary column the null count of the whole chunk. A count of 0 still holds. */
    boolean overcountsNulls(boolean hasDictionary) {
        return name.equals(POLARS) && hasDictionary;
    }

    /** Arrow Go's adaptive filters lost their bits, and a file does not say whether its filters are adaptive. */
    boolean spoilsBloomFilters() {
        return isBefore(ARROW_GO, 18_005_000);
    }

    /** Given a dictionary array of strings, Arrow C++ counted no nulls before 6.0, and saw one batch before 11.0. */
    private boolean seesOnlyFirstBatch(Leaf leaf, boolean hasDictionary) {
        return hasDictionary && leaf.isByteArray() && isArrowCppBefore(11_000_000);
    }

    private boolean isArrowCppBefore(long fixedIn) {
        return isBefore("parquet-cpp", fixedIn) || isBefore("parquet-cpp-arrow", fixedIn);
    }

    private boolean isParquetGoBefore(long fixedIn) {
        return name.equals(SEGMENT_GO) || isBefore(PARQUET_GO, fixedIn);
    }

    private boolean isBefore(String program, long fixedIn) {
        return name.equals(program) && version < fixedIn;
    }
}
