package dev.winnow.spark.storage;

import dev.winnow.TableOptions;
import dev.winnow.UsageException;
import dev.winnow.spark.tree.Scala;
import dev.winnow.spi.ScanLog;
import dev.winnow.spi.Storages;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a directory that Spark names. */
public final class SparkStorages {
    /** The setting that keeps indexes outside their tables: each lies under it, at its table's host and path. */
    public static final String INDEX_ROOT = "spark.winnow.indexRoot";

    /** The setting that names a Redis, through which drivers and executors share the blocks that they probe. */
    public static final String CACHE = "spark.winnow.cache";

    private static final Logger LOG = LoggerFactory.getLogger(SparkStorages.class);

    private SparkStorages() {}

    /** Local files do not go through Hadoop, which hides their change time: identities must equal the command line's. */
    public static Storage of(Path directory, Configuration configuration) throws IOException {
        FileSystem files = directory.getFileSystem(configuration);
        Path root = files.makeQualified(directory);
        return root.toUri().getScheme().equals("file")
                ? Storages.local(Paths.get(root.toUri().getPath()))
                : Storages.hadoop(files, root);
    }

    /** A table's index for queries, with the cache if one is set. */
    public static TableIndex cachedIndexOf(Path table, Configuration configuration) throws IOException {
        Storage directory = indexOf(table, configuration);
        TableOptions options = TableOptions.defaults().withWarnings(LOG::warn);
        try {
            String uri = CachePassword.uri(configuration);
            return new TableIndex(directory, uri.isEmpty() ? options : options.withCache(uri));
        } catch (UsageException e) {
            LOG.warn("{} is ignored. {}", CACHE, e.getMessage());
            return new TableIndex(directory, options);
        }
    }

    /** Where a session keeps the query log; empty if that is turned off. */
    public static Optional<java.nio.file.Path> queryLog(SQLConf conf) {
        return ScanLog.directory(conf.getConfString("spark.winnow.log", ""));
    }

    /** The index directory of a table. */
    public static Storage indexOf(Path table, Configuration configuration) throws IOException {
        return of(indexPath(table, configuration), configuration);
    }

    /** Where that lies, with its scheme. */
    public static Path indexPath(Path table, Configuration configuration) throws IOException {
        String root = configuration.getTrimmed(INDEX_ROOT, "");
        URI location = table.getFileSystem(configuration).makeQualified(table).toUri();
        String authority = Objects.requireNonNullElse(location.getAuthority(), "");
        Path index = root.isEmpty()
                ? new Path(table, Storages.INDEX_FOLDER)
                : new Path(root + "/" + Storages.underRoot(authority, location.getPath()));
        return index.getFileSystem(configuration).makeQualified(index);
    }

    /** What the names of a directory's files start with. The root of a bucket has its slash already. */
    public static String withSlash(String directory) {
        return directory.endsWith("/") ? directory : directory + "/";
    }

    /** Whether this is a {@code key=value} folder. */
    public static boolean isPartition(Path directory) {
        return directory.getName().indexOf('=') > 0;
    }

    /** The table that a partition's folder is in; any other directory itself. */
    public static Path abovePartitions(Path directory) {
        return isPartition(directory) ? abovePartitions(directory.getParent()) : directory;
    }

    /** The sizes of the files in the partitions that match, by their relative paths. */
    public static Map<String, Long> filesOf(HadoopFsRelation relation, Path root, List<Expression> partitionFilters) {
        String prefix = withSlash(root.toString());
        Map<String, Long> sizes = new HashMap<>();
        List<String> outside = new ArrayList<>();
        for (PartitionDirectory partition :
                Scala.list(relation.location().listFiles(Scala.seq(partitionFilters), Scala.seq(List.of())))) {
            for (FileStatusWithMetadata file : Scala.list(partition.files())) {
                String path = file.getPath().toString();
                if (path.startsWith(prefix)) {
                    sizes.put(path.substring(prefix.length()), file.getLen());
                } else {
                    outside.add(path);
                }
            }
        }
        if (!outside.isEmpty()) {
            LOG.warn(
                    "Files of {} outside its directory, such as {}, are read without the index.", root, outside.get(0));
        }
        return sizes;
    }
}
