package dev.winnow.spark.table;

import dev.winnow.spark.lake.IcebergObjects;
import dev.winnow.spark.lake.IcebergTable;
import dev.winnow.spark.storage.SparkStorages;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sparkproject.guava.base.Ticker;
import org.sparkproject.guava.cache.Cache;
import org.sparkproject.guava.cache.CacheBuilder;
import scala.Option;

/** A directory that has an index. */
public record IndexedTable(Path root, Storage data, Path indexPath, TableIndex index) {
    private static final Logger LOG = LoggerFactory.getLogger(IndexedTable.class);

    private static final Cache<Key, IndexedTable> OPEN = newCache(Ticker.systemTicker());

    /** An open table reads with its opener's rights and settings, so nobody else on a shared driver may get it. */
    private record Key(Path root, String user, Map<String, String> settings) {}

    /**
     * A table that is not in use gives its memory back. One that is in use is opened again now and then, since its file
     * system holds credentials that may have been replaced. The values are soft, so that they give way to queries.
     */
    static <K, V> Cache<K, V> newCache(Ticker clock) {
        return CacheBuilder.newBuilder()
                .maximumSize(256)
                .softValues()
                .expireAfterAccess(10, TimeUnit.MINUTES)
                .expireAfterWrite(1, TimeUnit.HOURS)
                .ticker(clock)
                .build();
    }

    public static @Nullable IndexedTable of(FileSourceScanExec scan) {
        Option<LogicalPlan> leaf = scan.logicalLink().flatMap(plan -> plan.find(LogicalRelation.class::isInstance));
        return of(scan.relation(), leaf.flatMap(plan -> ((LogicalRelation) plan).catalogTable()));
    }

    /** Null if the relation has no index, or a reader that is not understood. */
    public static @Nullable IndexedTable of(HadoopFsRelation relation, Option<CatalogTable> table) {
        try {
            for (Path root : ScanFormat.of(relation) == null ? Set.<Path>of() : possibleRoots(relation, table)) {
                IndexedTable candidate = at(root, relation);
                if (candidate.index.exists()) {
                    return candidate;
                }
            }
        } catch (ExecutionException | RuntimeException | LinkageError e) {
            LOG.warn("Cannot look for an index, so the table is read without one: {}", e.toString());
        }
        return null;
    }

    /** Null if the scan is not one of an Iceberg table that has an index. */
    public static @Nullable IndexedTable of(Scan scan, SparkSession session) {
        try {
            if (IcebergObjects.isQuery(scan) && IcebergTable.of(scan).holdsData()) {
                IndexedTable table = at(IcebergTable.of(scan).root(), session, Scala.map(Map.of()));
                return table.index.exists() ? table : null;
            }
        } catch (ExecutionException | RuntimeException | LinkageError e) {
            // Such as a store that only Iceberg's own client can reach, which would be a warning for every query.
            LOG.debug("Cannot look for an index, so the table is read without one: {}", e.toString());
        }
        return null;
    }

    public static IndexedTable at(Path root, HadoopFsRelation relation) throws ExecutionException {
        return at(root, relation.sparkSession(), relation.options());
    }

    private static IndexedTable at(
            Path root, SparkSession session, scala.collection.immutable.Map<String, String> options)
            throws ExecutionException {
        Key key = new Key(root, currentUser(), storageSettings(session, options));
        return OPEN.get(key, () -> {
            Configuration configuration = session.sessionState().newHadoopConfWithOptions(options);
            return new IndexedTable(
                    root,
                    SparkStorages.of(root, configuration),
                    SparkStorages.indexPath(root, configuration),
                    SparkStorages.cachedIndexOf(root, configuration));
        });
    }

    /** Those that a session or a reader adds to the {@link #configuration}, which is too slow to make for each query. */
    private static Map<String, String> storageSettings(
            SparkSession session, scala.collection.immutable.Map<String, String> options) {
        Map<String, String> settings = new HashMap<>();
        Stream.of(session.sessionState().conf().getAllConfs(), options)
                .flatMap(given -> Scala.list(given).stream())
                .forEach(setting -> settings.put(setting._1(), setting._2()));
        settings.keySet()
                .removeIf(name -> !name.startsWith("fs.")
                        && !name.equals(SparkStorages.INDEX_ROOT)
                        && !name.startsWith(SparkStorages.CACHE));
        return settings;
    }

    private static String currentUser() throws ExecutionException {
        try {
            return UserGroupInformation.getCurrentUser().getUserName();
        } catch (IOException e) {
            throw new ExecutionException(e);
        }
    }

    public static Configuration configuration(HadoopFsRelation relation) {
        return relation.sparkSession().sessionState().newHadoopConfWithOptions(relation.options());
    }

    /** A query may name some partitions or files of a table. A wrong guess is harmless: its index knows no such files. */
    private static Set<Path> possibleRoots(HadoopFsRelation relation, Option<CatalogTable> table) {
        Set<Path> roots = new LinkedHashSet<>();
        if (table.isDefined() && table.get().storage().locationUri().isDefined()) {
            roots.add(new Path(table.get().location()));
        } else if (relation.location().rootPaths().nonEmpty()) {
            Path named = relation.location().rootPaths().head();
            roots.add(named);
            boolean maybeFile =
                    named.getName().endsWith(".parquet") || named.getName().endsWith(".orc");
            roots.add(SparkStorages.abovePartitions(maybeFile ? named.getParent() : named));
        }
        return roots;
    }

    /** The declared columns are null unless a table format may have renamed some. */
    public boolean hasIndexOn(String column, @Nullable Field declared) {
        return !indexesOn(column, declared).isEmpty();
    }

    public List<String> indexesOn(String column, @Nullable Field declared) {
        return index.definitions().stream()
                .filter(each -> declared == null ? each.isOn(column) : each.isOn(column, declared))
                .map(IndexDefinition::name)
                .toList();
    }

    public String location() {
        return root.toString();
    }

    /** A file's path under this table, or null if it lies elsewhere. */
    @Nullable
    public String pathOf(PartitionedFile file) {
        URI table = root.toUri();
        URI uri = file.pathUri();
        String directory = SparkStorages.withSlash(table.getPath());
        String path = uri.getPath();
        boolean inside = Objects.equals(table.getScheme(), uri.getScheme())
                && Objects.equals(table.getAuthority(), uri.getAuthority())
                && path.startsWith(directory);
        return inside ? path.substring(directory.length()) : null;
    }
}
