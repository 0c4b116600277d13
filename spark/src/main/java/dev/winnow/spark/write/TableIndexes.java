package dev.winnow.spark.write;

import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.build.Housekeeping;
import dev.winnow.build.Job;
import dev.winnow.build.Upkeep;
import dev.winnow.index.Definition;
import dev.winnow.index.IndexStore;
import dev.winnow.log.QueryLog;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.spark.storage.QueryLogs;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.storage.ReadPermission;
import dev.winnow.storage.Storage;
import dev.winnow.table.IndexedTable;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The indexes of one table directory, as a Spark session defines and builds them. */
public final class TableIndexes {
    /** The property of an index whose older files wait for a REBUILD. */
    public static final String DEFERRED = "deferred";

    private static final Logger LOG = LoggerFactory.getLogger(TableIndexes.class);

    private final Path root;
    private final DataFiles data;
    private final IndexStore store;
    private final SparkCluster cluster;
    private final @Nullable QueryLog log;
    private final @Nullable CatalogCopy copy;

    /**
     * Touches no file yet.
     *
     * @param table the catalog table that keeps a copy of the definitions, if there is one
     * @param files says which files in the directory are the table's
     */
    public TableIndexes(
            SparkSession session,
            Path root,
            Configuration configuration,
            @Nullable TableIdentifier table,
            Function<Storage, DataFiles> files)
            throws IOException {
        this.root = root;
        data = files.apply(SparkStorages.of(root, configuration));
        store = new IndexStore(SparkStorages.indexOf(root, configuration));
        cluster = new SparkCluster(JavaSparkContext.fromSparkContext(session.sparkContext()), root, configuration);
        log = QueryLogs.of(root, session.sessionState().conf());
        copy = table == null ? null : new CatalogCopy(session, table);
    }

    /** Those in the directory; or the catalog's, if something has emptied the directory. */
    public List<Definition> definitions() {
        List<Definition> stored = stored();
        return stored.isEmpty() && copy != null ? copy.read() : stored;
    }

    private List<Definition> stored() {
        return new IndexFiles(store, name -> true, LOG::warn).use(IndexView::definitions);
    }

    /** Writes those that the directory lacks. One that it has may have been altered since, and stays. */
    public void restore(List<Definition> definitions) throws IOException {
        for (Definition definition : definitions) {
            if (!store.isDefined(definition.keys().id())) {
                write(definition);
            }
        }
    }

    /** Creates or alters definitions, and builds nothing. */
    public void define(List<Definition> definitions) throws IOException {
        restore(definitions());
        for (Definition definition : definitions) {
            write(definition);
        }
        updateCopy();
    }

    /** A definition holds no value of the data, and the first build narrows its permission all the same. */
    private void write(Definition definition) throws IOException {
        store.readableBy(ReadPermission.EVERYONE).define(definition);
    }

    public void drop(List<Definition> definitions) throws IOException {
        restore(definitions());
        new Housekeeping(store).drop(names(definitions));
        updateCopy();
    }

    private void updateCopy() {
        if (copy != null) {
            copy.write(stored());
        }
    }

    /** Builds indexes anew, for the files with these relative paths. */
    public void rebuild(List<Definition> definitions, Predicate<String> paths) throws IOException {
        restore(definitions);
        report(upkeep(paths).rebuild(names(definitions), OptionalDouble.empty()));
    }

    /** Covers what is not covered yet of the files with these relative paths, and merges. */
    void refresh(Predicate<String> paths) {
        report(upkeep(paths).refresh());
    }

    public TableStatus status() {
        return new IndexedTable(data, store.storage(), TableOptions.defaults().withWarnings(LOG::warn)).status();
    }

    Set<String> paths() {
        return data.list().stream().map(file -> file.identity().path()).collect(Collectors.toSet());
    }

    private Upkeep upkeep(Predicate<String> paths) {
        return new Upkeep(data, store, new Job(BuildOptions.defaults(), ZoneOffset.UTC), LOG::warn)
                .on(cluster)
                .loggedIn(log)
                .limitedTo(paths);
    }

    private static void report(BuildReport report) {
        report.skipped().forEach(reason -> LOG.warn("{} Until then it is not indexed.", reason));
    }

    private static List<String> names(List<Definition> definitions) {
        return definitions.stream().map(Definition::name).toList();
    }

    @Override
    public String toString() {
        return root.toString();
    }
}
