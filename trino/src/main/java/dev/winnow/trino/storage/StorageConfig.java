package dev.winnow.trino.storage;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The catalog properties that say where and how indexes are kept. */
public final class StorageConfig {
    static final String DEFAULT_PERMISSIONS = "winnow.allow-default-permissions";

    private @Nullable String indexRoot;
    private String log = "";
    private boolean defaultPermissionsAllowed;

    public Optional<String> getIndexRoot() {
        return Optional.ofNullable(indexRoot);
    }

    @Config("winnow.index-root")
    @ConfigDescription("Keep each index under this location, at its table's host and path, and not inside the table")
    public StorageConfig setIndexRoot(@Nullable String indexRoot) {
        this.indexRoot = indexRoot;
        return this;
    }

    public String getLog() {
        return log;
    }

    @Config("winnow.log")
    @ConfigDescription("The coordinator's directory for the query log, or off")
    public StorageConfig setLog(String log) {
        this.log = log;
        return this;
    }

    public boolean isDefaultPermissionsAllowed() {
        return defaultPermissionsAllowed;
    }

    @Config(DEFAULT_PERMISSIONS)
    @ConfigDescription("Write index files on HDFS, where Trino cannot give them the permissions of the data")
    public StorageConfig setDefaultPermissionsAllowed(boolean allowed) {
        this.defaultPermissionsAllowed = allowed;
        return this;
    }
}
