package dev.winnow.sql;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.hash;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;

import dev.winnow.Snapshot;
import dev.winnow.Table;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.spi.TableFiles;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.sql.cluster.ClusterKey;
import dev.winnow.sql.cluster.FileGroup;
import dev.winnow.sql.cluster.SourceFile;
import dev.winnow.sql.cluster.StoredFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Writes a table again in another order, on embedded Spark, which sorts on disk what does not fit in memory. */
public final class Clustering {
    private static final long FILE_BYTES = 128 << 20;
    private static final String GROUP = "group";
    private static final String KEY = "key";
    private static final String BUCKET = "bucket";
    private static final String STORED = "stored";

    private final TableFiles source;
    private final long rowCount;
    private final Layout layout;
    private final List<ClusterKey> keys;
    private final String format;
    private final List<FileGroup> groups = new ArrayList<>();
    private final List<SourceFile> files = new ArrayList<>();

    private Clustering(Path table, Layout layout) {
        Snapshot snapshot = Table.open(table).snapshot();
        // The files also hold the rows that the log has deleted, and may lack its partition values.
        if (snapshot.version().isPresent()) {
            throw new UsageException(
                    table
                            + " has a log, so copies of its files would not be the table. Rewrite it with the engine that writes it.");
        }
        source = new TableFiles(snapshot);
        this.layout = layout;
        rowCount = source.files().stream().mapToLong(TableFiles.File::rows).sum();
        keys = layout.columns().stream().map(this::resolve).toList();
        Set<String> formats = source.files().stream()
                .map(file -> source.format(file).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        if (formats.size() > 1) {
            throw new WinnowException(table + " has both Parquet and ORC files. Rewrite each kind on its own.");
        }
        format = formats.iterator().next();
    }

    /**
     * Writes the source's rows to a new directory, with the same schema, metadata and partition folders. The target appears whole
     * or not at all, and has no index yet.
     *
     * @param target must be missing or empty, and outside the source
     * @param warnings hears of metadata that is left out, and of files that are ordered apart
     */
    public static void write(Path source, Path target, Layout layout, Consumer<String> warnings) {
        Clustering clustering = new Clustering(source, layout);
        Path scratch = null;
        try {
            Path destination = requireFree(source, target);
            Files.createDirectories(destination.resolveSibling("."));
            scratch = Files.createTempDirectory(destination.resolveSibling("."), ".winnow-rewrite-")
                    .normalize();
            Path table = scratch.resolve("table");
            clustering.group(table, warnings);
            clustering.write(scratch);
            Files.move(table, destination, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new WinnowException(
                    "Cannot write " + target + ": " + IoFailures.reason(e) + ". Name another place.", e);
        } catch (WinnowException e) {
            throw e;
        } catch (Exception e) { // Spark's own are checked, and not declared.
            throw new WinnowException("Cannot rewrite " + source + ": " + SparkFailures.describe(e), e);
        } finally {
            FileUtils.deleteQuietly(scratch == null ? null : scratch.toFile());
        }
    }

    private static Path requireFree(Path source, Path target) throws IOException {
        Path destination = target.toFile().getCanonicalFile().toPath();
        if (destination.startsWith(source.toRealPath())) {
            throw new UsageException(target + " is inside the source. Name a new directory elsewhere.");
        }
        if (Files.exists(destination) && !(Files.isDirectory(destination) && PathUtils.isEmptyDirectory(destination))) {
            throw new UsageException(target + " is not empty. Name a new directory.");
        }
        return destination;
    }

    private ClusterKey resolve(String name) {
        List<Field> path = source.plainColumn(name);
        return ClusterKey.of(
                path.stream().map(Field::name).toList(),
                path.get(path.size() - 1).type(),
                layout.kind() == Layout.Kind.BUCKETED);
    }

    /** Sorts the files into groups, each of one partition, schema and metadata. */
    private void group(Path target, Consumer<String> warnings) throws IOException {
        Map<List<Object>, Integer> numbers = new HashMap<>();
        Map<String, TableFiles.File> firstInFolder = new HashMap<>();
        Set<String> dropped = new TreeSet<>();
        boolean warned = false;
        for (TableFiles.File file : source.files()) {
            if (file.rows() == 0 && rowCount > 0) {
                continue;
            }
            Path path = Path.of(file.location()).toAbsolutePath();
            StoredFormat stored = StoredFormat.of(format, path);
            dropped.addAll(stored.droppedKeys());
            String folder = target.resolve(partitionFolder(file)).toString();
            int number = numbers.computeIfAbsent(List.of(folder, stored.kind()), kind -> groups.size());
            if (number < groups.size()) {
                groups.set(
                        number,
                        new FileGroup(folder, groups.get(number).format().merge(stored)));
            } else {
                groups.add(new FileGroup(folder, stored));
                TableFiles.File other = firstInFolder.putIfAbsent(folder, file);
                if (other != null && !warned) {
                    warned = true;
                    warnings.accept(
                            other.path() + " and " + file.path() + " differ in their schemas or metadata. To keep both,"
                                    + " the rows of such files are ordered apart.");
                }
            }
            files.add(new SourceFile(path.toString(), file.rows(), number, keyNamesIn(file)));
        }
        if (!dropped.isEmpty()) {
            warnings.accept(
                    "The metadata " + String.join(", ", dropped) + " describes the old files, and is left out.");
        }
    }

    private static String partitionFolder(TableFiles.File file) {
        List<String> names = List.of(file.path().split("/", -1));
        return names.subList(0, names.size() - 1).stream()
                .filter(name -> name.contains("="))
                .collect(Collectors.joining("/"));
    }

    private List<List<String>> keyNamesIn(TableFiles.File file) {
        return keys.stream().map(key -> file.spelling(key.names())).toList();
    }

    private void write(Path scratch) throws IOException {
        if (rowCount == 0) {
            // There is nothing to order, but the schema stays.
            for (int number = 0; number < groups.size(); number++) {
                FileGroup group = groups.get(number);
                group.format()
                        .write(group.newFile(0, number, FileGroup.NO_BUCKET))
                        .close();
            }
            return;
        }
        SparkSession session = EmbeddedSpark.builder(EmbeddedSpark.LOCAL, scratch)
                .getOrCreate()
                .newSession();
        List<FileGroup> targets = groups;
        arrange(session).select(GROUP, BUCKET, STORED).foreachPartition((ForeachPartitionFunction<Row>)
                rows -> FileGroup.write(targets, rows));
    }

    /** Spark sees only the keys. The rest of a row is bytes to it, so that no type or value can change. */
    private Dataset<Row> read(SparkSession session, boolean withRows) {
        StructType columns = new StructType().add(GROUP, DataTypes.IntegerType);
        for (int i = 0; i < keys.size(); i++) {
            columns = columns.add(KEY + i, keys.get(i).type());
        }
        // The tasks take these with them, and not this object.
        List<ClusterKey> taskKeys = keys;
        List<FileGroup> taskGroups = groups;
        JavaSparkContext context = JavaSparkContext.fromSparkContext(session.sparkContext());
        JavaRDD<Row> rows = context.parallelize(files, Math.min(files.size(), 4 * context.defaultParallelism()))
                .flatMap(file -> file.rows(
                        taskKeys, withRows ? taskGroups.get(file.group()).format() : null));
        return session.createDataFrame(rows, columns.add(STORED, DataTypes.BinaryType));
    }

    private Dataset<Row> arrange(SparkSession session) {
        Dataset<Row> rows = read(session, true);
        List<Column> columns =
                IntStream.range(0, keys.size()).mapToObj(i -> col(KEY + i)).toList();
        return switch (layout.kind()) {
            case SORTED -> sorted(rows, columns);
            case Z_ORDERED -> sorted(rows, List.of(Ranks.zOrder(read(session, false), rowCount, columns)));
            case BUCKETED ->
                rows.withColumn(BUCKET, pmod(hash(columns.toArray(Column[]::new)), lit(layout.buckets())))
                        .repartition(col(GROUP), col(BUCKET))
                        .sortWithinPartitions(order(List.of(col(GROUP), col(BUCKET)), columns));
        };
    }

    private Dataset<Row> sorted(Dataset<Row> rows, List<Column> columns) {
        long bytes = source.files().stream().mapToLong(TableFiles.File::bytes).sum();
        Column[] order = order(List.of(col(GROUP)), columns);
        return rows.repartitionByRange((int) (1 + bytes / FILE_BYTES), order)
                .sortWithinPartitions(order)
                .withColumn(BUCKET, lit(FileGroup.NO_BUCKET));
    }

    private static Column[] order(List<Column> first, List<Column> then) {
        return Stream.concat(first.stream(), then.stream()).toArray(Column[]::new);
    }
}
