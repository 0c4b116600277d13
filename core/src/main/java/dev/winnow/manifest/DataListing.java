package dev.winnow.manifest;

import dev.winnow.WinnowException;
import dev.winnow.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which names in a table's directory may be data, and which show that it is no plain table at all. */
public final class DataListing {
    private DataListing() {}

    /** The files that may be data. Only their first bytes can tell for sure: see {@link FileFormat}. */
    static List<Storage.Entry> list(Storage storage, Predicate<String> neededDirectories) throws IOException {
        String table = storage.locate("");
        List<Storage.Entry> files = new ArrayList<>(storage.list(new Storage.Filter() {
            @Override
            public boolean accepts(String path, String name) {
                refuseIfManaged(table, path, name);
                return !isHidden(name);
            }

            @Override
            public boolean needs(String directory) {
                return neededDirectories.test(directory);
            }

            @Override
            public boolean mustMissNothing() {
                return true;
            }
        }));
        // Hive leaves empty files for empty buckets, and Spark passes over them too.
        files.removeIf(file -> file.identity().size() == 0);
        return files;
    }

    /** Those of these files that exist. */
    static List<Storage.Entry> list(Storage storage, Set<String> paths) throws IOException {
        return storage.list((path, name) -> paths.contains(path) || !isHidden(name)).stream()
                .filter(file -> paths.contains(file.identity().path()))
                .toList();
    }

    /** The rule of Hadoop and Spark. A partition column's name may start with an underscore. */
    private static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && name.indexOf('=') < 0) || name.endsWith("._COPYING_");
    }

    /** Refuses a table whose log decides which files and rows count, if this path under it is a sign of one. */
    public static void refuseIfManaged(String table, String path, String name) {
        String format = managingFormat(path, name);
        if (format != null) {
            throw new WinnowException(table + " is " + format + " (it has " + path + "). Read as plain files it would"
                    + " return deleted or uncommitted rows. Export it to plain Parquet or ORC, and use that.");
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
