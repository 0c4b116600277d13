package dev.winnow;

import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.table.TableLocation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/**
 * A directory of Parquet or ORC files, one such file, or an Iceberg or Delta table, and its indexes.
 *
 * <p>A table is thread-safe and holds no open file between calls. Keep it for as long as you query: it caches footers
 * and index blocks. Any number of threads and processes may query and maintain one table at a time. No method changes
 * a data file.
 */
public interface Table {
    static Table open(Path location) {
        return open(location.toString(), TableOptions.defaults());
    }

    /** Takes a path, or a location such as {@code s3://bucket/table} or {@code hdfs://host/table}. */
    static Table open(String location, TableOptions options) {
        return new SourcedTable(TableLocation.of(location, options), options);
    }

    /** Opens the table that a source supplies, with its index in this directory. See {@link dev.winnow.spi}. */
    static Table open(TableSource source, Storage indexDirectory, TableOptions options) {
        return new SourcedTable(new TableLocation(source, indexDirectory), options);
    }

    /** Lists the table's files as they are now. */
    Snapshot snapshot();

    /** Plans one query on the files as they are now. */
    Plan plan(Predicate predicate);

    /** Creates and builds one index for each column. */
    default BuildReport createIndex(String... columns) {
        return createIndex(List.of(columns).stream().map(IndexSpec::on).toList(), BuildOptions.defaults());
    }

    /**
     * Creates and builds indexes, and the table's zone maps. An index that exists is brought up to date. A build that
     * fails on a data file leaves nothing of a new index; one that is cancelled or killed keeps its finished segments.
     */
    BuildReport createIndex(List<IndexSpec> indexes, BuildOptions options);

    /** Judges each column from a sample: is it worth an index, and why? Writes nothing. */
    List<ColumnChoice> chooseColumns(BuildOptions options);

    /** Estimates what {@link #createIndex(List, BuildOptions)} would cost. Writes nothing. */
    List<IndexEstimate> estimate(List<IndexSpec> indexes, BuildOptions options);

    /** Works out from queries and a sample of the data which indexes to create, drop or renew. Writes nothing. */
    Advice advise(AdviceOptions advice, BuildOptions options);

    default BuildReport refresh() {
        return refresh(BuildOptions.defaults());
    }

    /**
     * Indexes new and changed files, forgets dead ones, repairs damage and merges small segments. A file that cannot
     * be read yet is left for the next refresh and named in the report.
     */
    BuildReport refresh(BuildOptions options);

    /**
     * Refreshes again and again, with a pause between rounds, until the options cancel it or it is interrupted. A
     * failure of the first round is thrown; a later one is a warning, and the next round tries again.
     */
    void watch(Duration pause, BuildOptions options, Consumer<BuildReport> afterRound);

    /**
     * Builds indexes anew. Queries use the old segments until the new ones are whole.
     *
     * @param names the indexes' names or columns; all indexes if empty
     * @param fpp a new false-positive probability, as in {@link IndexSpec#withFpp}
     */
    BuildReport rebuild(List<String> names, OptionalDouble fpp, BuildOptions options);

    /** Removes the indexes with these names or columns, and returns their names. The zone maps go with the last. */
    List<String> drop(List<String> names);

    /** Removes every index and the zone maps, and returns the indexes' names. Only Winnow's own files are deleted. */
    List<String> dropAll();

    TableStatus status();

    /** What the {@linkplain TableOptions#withQueryLog query log} says of the indexes; all zero if there is none. */
    Usage usage();

    /**
     * Checks every checksum in the index, and returns one line for each problem.
     *
     * @param deep also read the data, and check that the index finds every stored value
     */
    List<String> verify(boolean deep, BuildOptions options);

    /**
     * Describes the table's one file: its writer, statistics, page index and native Bloom filters. Reads no data pages.
     *
     * @param probes tests of one column each, for which to show what each of the file's mechanisms keeps
     */
    Inspection inspect(List<Predicate> probes);

    /**
     * Writes the rows to a new table, in the same partition folders, and gives it this table's indexes and one for each
     * column in the options. The target appears whole or not at all, and is no more readable than this table.
     *
     * @param target a directory that is missing or empty, and not inside this table
     */
    default BuildReport rewrite(Path target, RewriteOptions rewrite, BuildOptions options) {
        return rewrite(target.toString(), rewrite, options);
    }

    /** The same for a path or a remote location. There the files appear one by one, and a failure deletes them. */
    BuildReport rewrite(String target, RewriteOptions rewrite, BuildOptions options);
}
