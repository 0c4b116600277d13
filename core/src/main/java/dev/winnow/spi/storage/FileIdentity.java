package dev.winnow.spi.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a listing says about one version of a file. An index's facts hold only for the identity that they name.
 *
 * @param path relative to the storage's root, with forward slashes
 * @param modified the modification time, in nanoseconds since 1970
 * @param version on a local disk the change time, which a copy cannot keep; for an object a negative hash of its ETag;
 *     0 if the storage has nothing like them
 * @param fileId the inode on a local disk, or HDFS's file id, or else {@link #NO_ID}. Files that were written together
 *     can share their size and times, and renaming a folder changes neither
 */
public record FileIdentity(String path, long size, long modified, long version, long fileId) implements Serializable {
    public static final long NO_ID = 0;

    private static final long SECOND = 1_000_000_000;

    /** Longer than the clock tick of Linux or Windows. */
    private static final long FINE_TICK = SECOND / 50;

    /** FAT counts in steps of two seconds. */
    private static final long COARSE_TICK = 2 * SECOND;

    /**
     * An object's identity, which is the same whichever client or request has described it: a listing may give
     * milliseconds where a header gives seconds, and some clients keep an ETag's quotes.
     */
    public static FileIdentity ofObject(String path, long size, long modifiedMillis, @Nullable String etag) {
        String tag = etag == null ? "" : etag.replace("\"", "");
        long version = tag.isEmpty() ? 0 : Hashing.xxh3_64().hashBytesToLong(tag.getBytes(UTF_8)) | Long.MIN_VALUE;
        return new FileIdentity(path, size, Math.floorDiv(modifiedMillis, 1000) * SECOND, version, NO_ID);
    }

    /** Whether no other file can have this identity: it has a file id, or an ETag, which follows the contents. */
    public boolean isUnique() {
        return fileId != NO_ID || version < 0;
    }

    /** The path up to and including its last slash; empty for a file in the root. */
    public String directory() {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    /**
     * The nanoseconds until a further write is sure to change this identity. Until then the file could change within
     * the same tick of its disk's clock, unseen. A time in the future, from another machine's clock, waits one tick.
     */
    public long nanosUntilSettled() {
        if (version < 0) {
            return 0; // An ETag changes with the contents, whatever the clock says.
        }
        long stamp = version == 0 ? modified : version;
        long tick = stamp % SECOND == 0 ? COARSE_TICK : FINE_TICK;
        return Math.max(0, Math.min(tick, stamp + tick - System.currentTimeMillis() * 1_000_000));
    }

    // Written out, because linking a record's own equals costs a new JVM 30 ms.
    @Override
    public boolean equals(Object other) {
        return other instanceof FileIdentity that
                && size == that.size
                && modified == that.modified
                && version == that.version
                && fileId == that.fileId
                && path.equals(that.path);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }
}
