package dev.winnow.spi.source;

import dev.winnow.WinnowException;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A directory tree as a table. This source alone lists, passes over hidden names, and reads values from folders. */
public record DirectorySource(Storage storage) implements TableSource {
    @Override
    public boolean mayHaveStrayFiles() {
        return true;
    }

    @Override
    public SourceSnapshot snapshot() throws IOException {
        return snapshot(List::of);
    }

    @Override
    public SourceSnapshot snapshot(Supplier<List<String>> landmarks) throws IOException {
        List<Storage.Entry> files = list(landmarks);
        Map<String, Partition> partitions = new ConcurrentHashMap<>();
        return new SourceSnapshot() {
            @Override
            public List<Storage.Entry> files() {
                return files;
            }

            @Override
            public Partition partition(FileIdentity file) {
                return partitions.computeIfAbsent(file.directory(), Partition::ofDirectory);
            }
        };
    }

    /** The files that may be data. Only their first bytes can tell for sure. */
    private List<Storage.Entry> list(Supplier<List<String>> landmarks) throws IOException {
        String table = storage.locate("");
        List<Storage.Entry> files = new ArrayList<>(storage.list(new Storage.Filter() {
            @Override
            public boolean accepts(String path, String name) {
                refuseIfManaged(table, path, name);
                return !isHidden(name);
            }

            @Override
            public boolean mustMissNothing() {
                return true;
            }

            @Override
            public List<String> landmarks() {
                return landmarks.get();
            }
        }));
        // Hive leaves empty files for empty buckets, and Spark passes over them too.
        files.removeIf(file -> file.identity().size() == 0);
        return files;
    }

    /** The rule of Hadoop and Spark. A partition column's name may start with an underscore. */
    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && name.indexOf('=') < 0) || name.endsWith("._COPYING_");
    }

    /** Refuses a table whose log decides which files and rows count, if this path under it is a sign of one. */
    public static void refuseIfManaged(String table, String path, String name) {
        String format = managingFormat(path, name);
        if (format != null) {
            boolean readable = format.contains(TableFormat.ICEBERG) || format.contains(TableFormat.DELTA);
            throw new WinnowException(table + " is " + format + " (it has " + path + "). Read as plain files it would"
                    + " return deleted or uncommitted rows. "
                    + (readable
                            ? "Name the folder that has the table's log."
                            : "Export it to plain Parquet or ORC, and use that."));
        }
    }

    private static @Nullable String managingFormat(String path, String name) {
        if (name.equals("_delta_log") || (name.startsWith("deletion_vector_") && name.endsWith(".bin"))) {
            return "a Delta table";
        }
        if (name.equals(".hoodie") || name.startsWith(".hoodie_partition_metadata")) {
            return "a Hudi table";
        }
        if (name.equals("_spark_metadata")) {
            return "a Spark streaming sink";
        }
        if ((name.contains(".metadata.json") || name.equals("version-hint.text")) && isIn("metadata", path)) {
            return "an Iceberg table";
        }
        if ((name.startsWith("snapshot-") && isIn("snapshot", path) && name.matches("snapshot-\\d+"))
                || (name.startsWith("schema-") && isIn("schema", path) && name.matches("schema-\\d+"))) {
            return "a Paimon table";
        }
        if (name.startsWith("ducklake-") && name.matches("ducklake-\\p{XDigit}{8}-.*\\.(parquet|puffin)")) {
            return "a DuckLake table";
        }
        boolean acid = name.equals("_orc_acid_version")
                || ((name.startsWith("base_") || name.startsWith("delta_") || name.startsWith("delete_delta_"))
                        && name.matches("(base_-?\\d{7,}|(delete_)?delta_\\d{7,}_\\d{7,}(_\\d+)?)(_v\\d+)?"));
        return acid ? "a Hive ACID table" : null;
    }

    private static boolean isIn(String folder, String path) {
        return path.startsWith(folder + "/") || path.contains("/" + folder + "/");
    }
}
