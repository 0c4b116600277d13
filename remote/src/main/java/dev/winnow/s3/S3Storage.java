package dev.winnow.s3;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.SpooledDraft;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.utils.Md5Utils;

/** The objects under one prefix of a bucket. Who may read them is for the bucket's policy to say, not for Winnow. */
final class S3Storage implements Storage {
    private final Requests requests;
    private final Encryption encryption;

    /** Asked only by a write, so that a query is not refused for settings that it does not use. */
    private final Supplier<Uploads> uploads;

    private final Location root;

    S3Storage(Requests requests, Encryption encryption, Supplier<Uploads> uploads, Location root) {
        this.uploads = uploads;
        this.encryption = encryption;
        this.requests = requests;
        this.root = root;
    }

    /** Those of S3 Express list in no order, and have no MD5. */
    static boolean isDirectoryBucket(Location location) {
        return location.authority().endsWith("--x-s3");
    }

    static FileIdentity identity(String path, long size, @Nullable Instant modified, @Nullable String etag) {
        return FileIdentity.ofObject(path, size, modified == null ? 0 : modified.toEpochMilli(), etag);
    }

    @Override
    public String locate(String path) {
        return root.resolve(path).toString();
    }

    @Override
    public List<Entry> list(Filter filter) throws IOException {
        return new S3Listing(this, new S3Pages(requests, root), root, filter).entries();
    }

    @Override
    public @Nullable Entry stat(String path) throws IOException {
        Location object = root.resolve(path);
        try {
            HeadObjectResponse head = requests.send(
                    object,
                    () -> encryption.read(key -> requests.client()
                            .headObject(request -> key.addTo(request)
                                    .bucket(object.authority())
                                    .key(object.path()))));
            long size = Objects.requireNonNullElse(head.contentLength(), 0L);
            return new Entry(identity(path, size, head.lastModified(), head.eTag()));
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    @Override
    public Source open(String path) throws IOException {
        Entry entry = stat(path);
        if (entry == null) {
            throw new NoSuchFileException(locate(path));
        }
        return open(entry.identity());
    }

    @Override
    public Source open(FileIdentity file) {
        return new S3Source(requests, encryption, root.resolve(file.path()), file);
    }

    @Override
    public boolean pinsVersions() {
        return true;
    }

    @Override
    public int width() {
        return REMOTE;
    }

    /** One request uploads the whole file, and the store keeps nothing of a request that breaks off. */
    @Override
    public Draft create() throws IOException {
        Uploads upload = uploads.get();
        return new SpooledDraft() {
            @Override
            public void publish(String path) throws IOException {
                Location object = root.resolve(path);
                // A bucket with Object Lock takes no upload without a checksum, and this is the one that all stores
                // know.
                String md5 = isDirectoryBucket(root) ? null : Md5Utils.md5AsBase64(contents());
                RequestBody body = RequestBody.fromContentProvider(this::contents, size(), "application/octet-stream");
                requests.send(
                        object,
                        () -> requests.client()
                                .putObject(
                                        request -> upload.addTo(encryption.addTo(request))
                                                .contentMD5(md5)
                                                .bucket(object.authority())
                                                .key(object.path()),
                                        body));
            }
        };
    }

    @Override
    public void delete(String path) throws IOException {
        Location object = root.resolve(path);
        try {
            requests.send(
                    object,
                    () -> requests.client()
                            .deleteObject(request ->
                                    request.bucket(object.authority()).key(object.path())));
        } catch (NoSuchFileException e) {
            // Amazon does not mind a missing key, but some stores do.
        }
    }

    /** Drafts never reach the store. */
    @Override
    public void deleteAbandonedDrafts() {}

    /** A prefix is gone with its last object. */
    @Override
    public void deleteIfEmpty() {}
}
