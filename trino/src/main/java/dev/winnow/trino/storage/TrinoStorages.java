package dev.winnow.trino.storage;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.inject.Binding;
import com.google.inject.Inject;
import com.google.inject.Injector;
import com.google.inject.Key;
import dev.winnow.spi.Storages;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.HiveFormat;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.metastore.Table;
import io.trino.plugin.hive.util.AcidTables;
import io.trino.plugin.hive.util.HiveUtil;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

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

    /** Why a table can have no index in Trino, as the end of a sentence that starts with its name. */
    public static Optional<String> obstacle(Table table) {
        if (AcidTables.isTransactionalTable(table.getParameters())) {
            return Optional.of("is transactional");
        }
        String serde = table.getStorage().getStorageFormat().getSerDeNullable();
        boolean managed =
                HiveUtil.isIcebergTable(table) || HiveUtil.isDeltaLakeTable(table) || HiveUtil.isHudiTable(table);
        if (managed || serde == null || HiveFormat.of(serde).isEmpty()) {
            return Optional.of("is not a Hive table of ORC or Parquet files");
        }
        // Without a scheme it may be a local disk, whose files cannot be told from their copies through Hadoop.
        return table.getStorage()
                        .getOptionalLocation()
                        .flatMap(location -> Location.of(location).scheme())
                        .isEmpty()
                ? Optional.of("has no location with a scheme")
                : Optional.empty();
    }

    public Storage data(ConnectorIdentity user, String table) {
        return open(user, Location.of(table));
    }

    public Storage index(ConnectorIdentity user, String table) {
        return open(user, indexLocation(table));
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
    public Function<String, Optional<String>> pathsUnder(String table) {
        String prefix = canonical(Location.of(table)).replaceAll("/*$", "") + "/";
        return file -> Optional.of(canonical(Location.of(file)))
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()));
    }

    /** Trino lists the files under a file: location as local: ones. */
    private static String canonical(Location location) {
        return isLocal(location) ? "local:///" + location.path() : location.toString();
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
    private Storage open(ConnectorIdentity user, Location directory) {
        return isLocal(directory)
                ? Storages.local(onDisk(directory))
                : new TrinoStorage(fileSystems.create(user), directory);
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
