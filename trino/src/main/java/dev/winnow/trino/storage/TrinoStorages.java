package dev.winnow.trino.storage;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.inject.Binding;
import com.google.inject.Inject;
import com.google.inject.Injector;
import com.google.inject.Key;
import dev.winnow.spi.ScanLog;
import dev.winnow.spi.Storages;
import dev.winnow.spi.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.spi.TrinoException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Opens the directories of a table and of its index, as one user. */
public final class TrinoStorages {
    private static final Set<String> LOCAL_SCHEMES = Set.of("local", "file");

    private final TrinoFileSystemFactory fileSystems;
    private final StorageConfig config;
    private final Path localRoot;

    @Inject
    TrinoStorages(TrinoFileSystemFactory fileSystems, StorageConfig config, Injector injector) {
        this.fileSystems = fileSystems;
        this.config = config;
        // Without Trino's own local file system, file: is Hadoop's, which starts at the root of the disk.
        Binding<LocalFileSystemConfig> local = injector.getExistingBinding(Key.get(LocalFileSystemConfig.class));
        localRoot = (local == null ? Path.of("/") : local.getProvider().get().getLocation())
                .toAbsolutePath()
                .normalize();
    }

    /** Without a scheme it may be a local disk, whose files cannot be told from their copies through Hadoop. */
    public static boolean hasScheme(String location) {
        return Location.of(location).scheme().isPresent();
    }

    public Storage data(TableAccess table) {
        return open(table.files(), Location.of(table.location()));
    }

    /** Credentials that were vended for a table do not reach a root outside it. */
    public Storage index(TableAccess table) {
        return open(
                config.getIndexRoot().isEmpty() ? table.files() : () -> fileSystems.create(table.user()),
                indexLocation(table.location()));
    }

    /** Where the coordinator keeps the query log; empty if that is turned off. */
    public Optional<Path> queryLog() {
        return ScanLog.directory(config.getLog());
    }

    /** Refuses to write where the index, which holds real values, could be more readable than the data. */
    public void checkMayWriteIndex(String table) {
        Location index = indexLocation(table);
        boolean bothObjects = TrinoStorage.isObjectStore(index) && TrinoStorage.isObjectStore(Location.of(table));
        if (!isLocal(index) && !bothObjects && !config.isDefaultPermissionsAllowed()) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Trino cannot give the files in " + index + " the permissions of the data. Build the index with"
                            + " winnow index or Spark, or set " + StorageConfig.DEFAULT_PERMISSIONS
                            + " if new files there are private enough.");
        }
    }

    /** Gives the path of a file under a table's location; empty for one elsewhere, as a partition's may be. */
    public static Function<String, Optional<String>> pathsUnder(String table) {
        String prefix = canonical(Location.of(table)).replaceAll("/*$", "") + "/";
        return file -> Optional.of(file.startsWith(prefix) ? file : canonical(Location.of(file)))
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()));
    }

    /** Trino lists the files under a file: location as local: ones, and a table's writers may differ in S3's scheme. */
    private static String canonical(Location location) {
        return isLocal(location)
                ? "local:///" + location.path()
                : location.toString().replaceFirst("^s3[an]:", "s3:");
    }

    private Location indexLocation(String table) {
        Location location = Location.of(table);
        if (config.getIndexRoot().isEmpty()) {
            return location.appendPath(Storages.INDEX_FOLDER);
        }
        String authority = location.userInfo().map(name -> name + "@").orElse("")
                + location.host().orElse("")
                + (location.port().isPresent() ? ":" + location.port().getAsInt() : "");
        String path = isLocal(location)
                ? Storages.underRoot("", onDisk(location).toString())
                : Storages.underRoot(authority, location.path());
        return Location.of(config.getIndexRoot().get()).appendPath(path);
    }

    /**
     * Trino's local file systems read as the server, whoever asks, and hide the change time and the permissions. So
     * local files are opened directly, and their identities equal the command line's.
     */
    private Storage open(Supplier<TrinoFileSystem> files, Location directory) {
        return isLocal(directory) ? Storages.local(onDisk(directory)) : new TrinoStorage(files.get(), directory);
    }

    public static boolean isLocal(Location location) {
        return location.scheme().filter(LOCAL_SCHEMES::contains).isPresent();
    }

    private Path onDisk(Location location) {
        Path path = localRoot.resolve(location.path()).normalize();
        if (!path.startsWith(localRoot)) {
            throw new TrinoException(NOT_SUPPORTED, location + " is outside the catalog's local.location.");
        }
        return path;
    }
}
