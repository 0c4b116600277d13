package dev.winnow;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What to do about a table's indexes.
 *
 * @param steps the greatest saving first, and drops last
 * @param queries the queries that the advice rests on; with none, it is only about upkeep
 * @param bytesPerQuery what the mean query is expected to read now, to find its rows
 * @param indexBytes the size of the Bloom indexes once all steps are taken
 * @param seekPointBytes that of the seek points then, which count towards a budget too
 * @param notes sentences on the queries that no index can help
 */
public record Advice(
        List<Step> steps, long queries, long bytesPerQuery, long indexBytes, long seekPointBytes, List<String> notes) {
    public enum Action {
        CREATE,
        DROP,
        REFRESH,
        REBUILD,
        /** No index helps, but a copy of the table that is sorted by the column would. */
        CLUSTER
    }

    /**
     * One piece of advice.
     *
     * @param columns as predicates spell them
     * @param existing the name of the index to drop or rebuild
     * @param index for a creation, the index to ask for; for a rebuild, it has the new fpp if there is one
     * @param fpp the promise of the index once it is created or rebuilt, also where it is sized by default
     * @param bytes the size of that index then, or the bytes that a drop frees
     * @param savedBytesPerQuery how much less the mean query is expected to read
     */
    public record Step(
            Action action,
            List<String> columns,
            Optional<String> existing,
            Optional<IndexSpec> index,
            OptionalDouble fpp,
            long bytes,
            long savedBytesPerQuery,
            String reason) {}
}
