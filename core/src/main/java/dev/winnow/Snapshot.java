package dev.winnow;

import java.util.List;
import java.util.Optional;

/**
 * A table's files as listed at one moment. Thread-safe; it holds no open file.
 *
 * <p>Files added later are not seen. A query that needs a file that has changed since fails with {@link
 * TableChangedException}; it never mixes old and new rows.
 */
public interface Snapshot {
    /** The columns of all files, matched by name in any letter case, and then the partition columns. */
    List<Column> columns();

    /** Empty for a table without a log, and for one that was never written. */
    Optional<TableVersion> version();

    Plan plan(Predicate predicate);

    default Plan plan(String predicate) {
        return plan(Predicate.parse(predicate));
    }

    /**
     * A membership test on an indexed column, on the elements of a list, or on a composite such as {@code a,b}.
     *
     * @throws UsageException if there is no such index
     */
    Gate gate(String columns);

    /** The files that were left out because of {@link TableOptions#withoutUnfinishedFiles}. */
    List<String> unfinishedFiles();

    /**
     * Why the table is read without an index that seems to be meant for it, and what to do: the table is a copy or a
     * folder of an indexed one, or the index directory that was named is empty or another table's.
     */
    Optional<String> whyUnindexed();
}
