package dev.winnow.trino.storage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.winnow.spi.storage.FileIdentity;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import java.io.IOException;
import java.time.Instant;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * One of Trino's listings, as identities under a root. An object's identity has its ETag, which Trino's entries leave
 * out, so a listing of S3 is read from the SDK's iterator inside it.
 */
final class Listing {
    private static final String S3_ITERATOR = "io.trino.filesystem.s3.S3FileIterator";

    private final FileIterator files;
    private final int rootLength;
    private final @Nullable Iterator<?> objects;

    /** The root ends with a slash. */
    Listing(FileIterator files, Location root) throws IOException {
        this.files = files;
        rootLength = root.path().length();
        objects = files.getClass().getName().equals(S3_ITERATOR)
                ? (Iterator<?>) TrinoInternals.field(files, "iterator")
                : null;
    }

    static FileIdentity identity(String path, long size, Instant modified) {
        return new FileIdentity(path, size, MILLISECONDS.toNanos(modified.toEpochMilli()), 0, FileIdentity.NO_ID);
    }

    /** Null after the last. */
    @Nullable
    FileIdentity next() throws IOException {
        if (objects == null) {
            FileEntry file = files.hasNext() ? files.next() : null;
            return file == null
                    ? null
                    : identity(file.location().path().substring(rootLength), file.length(), file.lastModified());
        }
        try {
            S3Object object = objects.hasNext() ? (S3Object) objects.next() : null;
            return object == null
                    ? null
                    : FileIdentity.ofObject(
                            object.key().substring(rootLength),
                            object.size(),
                            object.lastModified().toEpochMilli(),
                            object.eTag());
        } catch (SdkException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
