package dev.winnow.spark.write;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.spark.storage.SparkCluster;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.work.Cluster;
import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The indexes of one table directory in a Spark session, which builds them as jobs and keeps a copy in its catalog. */
public final class SessionIndexes {
    /** The property of an index whose older files wait for a REBUILD. */
    public static final String DEFERRED = "deferred";

    private static final Logger LOG = LoggerFactory.getLogger(SessionIndexes.class);

    private final TableSource source;
    private final TableIndex index;
    private final Cluster cluster;
    private final @Nullable CatalogCopy copy;

    /**
     * Touches no file yet.
     *
     * @param table the catalog table that keeps a copy of the definitions, if there is one
     * @param files says which files in the directory are the table's
     */
    public SessionIndexes(
            SparkSession session,
            Path root,
            Configuration configuration,
            @Nullable TableIdentifier table,
            Function<Storage, TableSource> files)
            throws IOException {
        TableOptions options = TableOptions.defaults().withWarnings(LOG::warn);
        source = files.apply(SparkStorages.of(root, configuration));
        index = new TableIndex(
                SparkStorages.indexOf(root, configuration),
                SparkStorages.queryLog(session.sessionState().conf())
                        .map(options::withQueryLog)
                        .orElse(options));
        cluster = new SparkCluster(session, root, () -> configuration, 0);
        copy = table == null ? null : new CatalogCopy(session, table);
    }

    /** Those in the directory; or the catalog's, if something has emptied the directory. */
    public List<IndexDefinition> definitions() {
        List<IndexDefinition> stored = index.definitions();
        return stored.isEmpty() && copy != null ? copy.read() : stored;
    }

    /** Writes those that the directory lacks. One that it has may have been altered since, and stays. */
    public void restore(List<IndexDefinition> definitions) throws IOException {
        for (IndexDefinition definition : definitions) {
            if (!index.isDefined(definition)) {
                index.define(definition);
            }
        }
    }

    /** Creates or alters definitions, and builds nothing. */
    public void define(List<IndexDefinition> definitions) throws IOException {
        restore(definitions());
        for (IndexDefinition definition : definitions) {
            index.define(definition);
        }
        updateCopy();
    }

    public void drop(List<IndexDefinition> definitions) throws IOException {
        restore(definitions());
        index.drop(definitions.stream().map(IndexDefinition::name).toList());
        updateCopy();
    }

    private void updateCopy() {
        if (copy != null) {
            copy.write(index.definitions());
        }
    }

    /** Builds indexes anew, for the files with these relative paths. */
    public void rebuild(List<IndexDefinition> definitions, Predicate<String> paths) throws IOException {
        restore(definitions);
        List<String> names = definitions.stream().map(IndexDefinition::name).toList();
        report(index.rebuild(
                source, names, OptionalDouble.empty(), BuildOptions.defaults().withFiles(paths), cluster));
    }

    /** Covers what is not covered yet of the files with these relative paths, and merges. */
    void refresh(Predicate<String> paths) {
        report(index.refresh(source, BuildOptions.defaults().withFiles(paths), cluster));
    }

    public TableStatus status() {
        return index.status(source);
    }

    Set<String> paths() throws IOException {
        return source.snapshot().files().stream()
                .map(file -> file.identity().path())
                .collect(Collectors.toSet());
    }

    private static void report(BuildReport report) {
        report.skipped().forEach(reason -> LOG.warn("A file is not indexed, and is read whole. {}", reason));
    }

    @Override
    public String toString() {
        return source.location();
    }
}
