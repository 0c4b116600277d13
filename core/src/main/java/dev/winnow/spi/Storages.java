package dev.winnow.spi;

import dev.winnow.hadoop.HadoopStorage;
import dev.winnow.index.FileNames;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import dev.winnow.table.TableLocation;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;

/** The storages that Winnow brings, and the places of index directories. */
public final class Storages {
    /** The folder inside a table that holds its index. */
    public static final String INDEX_FOLDER = FileNames.DIRECTORY;

    private Storages() {}

    /** Use this for every local file, so that its identity is the one that the command line sees. */
    public static Storage local(Path directory) {
        return new LocalStorage(directory);
    }

    /** A directory as users name it: a path, or a location in a remote store. The settings are Hadoop's. */
    public static Storage open(String location, Map<String, String> settings) {
        return TableLocation.storage(location, settings);
    }

    /** Refuses a directory that lies inside a table with a log, such as Iceberg's {@code data}. It is named as for {@link #open}. */
    public static void refusePartOfTable(String location, Map<String, String> settings) {
        TableLocation.refusePartOfTable(location, settings);
    }

    public static Storage hadoop(FileSystem files, org.apache.hadoop.fs.Path directory) {
        return new HadoopStorage(files, directory);
    }

    /** A table's index directory under a root that keeps many. The authority is its bucket, its host and port, or empty. */
    public static String underRoot(String authority, String path) {
        return FileNames.underRoot(authority, path);
    }
}
