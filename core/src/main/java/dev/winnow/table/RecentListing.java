package dev.winnow.table;

import dev.winnow.manifest.IndexFiles;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The last listing of an index on a local disk, for as long as its folder looks the same. Index files come and go by
 * renames, which change the folder's times. An old listing is still a correct index. Thread-safe.
 */
final class RecentListing {
    /** Some mounts keep no times for folders. */
    private static final long MAX_AGE_NANOS = 1_000_000_000;

    private final Storage directory;
    private volatile @Nullable Listed last;

    private record Listed(FileIdentity folder, long at, IndexFiles files) {}

    RecentListing(Storage directory) {
        this.directory = directory;
    }

    IndexFiles orElse(Supplier<IndexFiles> listing) {
        FileIdentity folder = folder();
        long now = System.nanoTime();
        Listed earlier = last;
        if (earlier != null && earlier.folder.equals(folder) && now - earlier.at < MAX_AGE_NANOS) {
            return earlier.files;
        }
        boolean settled = folder != null && folder.nanosUntilSettled() == 0;
        IndexFiles files = listing.get();
        last = folder != null && settled ? new Listed(folder, now, files) : null;
        return files;
    }

    private @Nullable FileIdentity folder() {
        try {
            Storage.Entry entry = directory.isLocalDisk() ? directory.stat("") : null;
            return entry == null ? null : entry.identity();
        } catch (IOException e) {
            return null; // The listing will say what is wrong.
        }
    }
}
