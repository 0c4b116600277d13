package dev.winnow.trino.storage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.RemoteSource;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** A directory in one of Trino's file systems. These know nothing of permissions. */
final class TrinoStorage implements Storage {
    private static final Set<String> OBJECT_STORES = Set.of("s3", "s3a", "s3n", "gs", "abfs", "abfss", "wasb", "wasbs");

    /** There are no locks that would show whether a draft's writer is alive. */
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    private final TrinoFileSystem files;
    private final Location root;

    TrinoStorage(TrinoFileSystem files, Location root) {
        this.files = files;
        this.root = root.path().isEmpty() || root.path().endsWith("/") ? root : root.appendSuffix("/");
    }

    static boolean isObjectStore(Location location) {
        return location.scheme().filter(OBJECT_STORES::contains).isPresent();
    }

    @Override
    public String locate(String path) {
        return resolve(path).toString();
    }

    private Location resolve(String path) {
        return path.isEmpty() ? root : root.appendPath(path);
    }

    @Override
    public int width() {
        return REMOTE;
    }

    @Override
    public List<Entry> list(Filter filter) throws IOException {
        return map(List.copyOf(filter.directories()), directory -> list(directory, filter)).stream()
                .flatMap(List::stream)
                .distinct()
                .sorted(Comparator.comparing(entry -> entry.identity().path()))
                .toList();
    }

    private List<Entry> list(String directory, Filter filter) throws IOException {
        List<Entry> entries = new ArrayList<>();
        Listing listing = new Listing(files.listFiles(resolve(directory)), root);
        for (FileIdentity file = listing.next(); file != null; file = listing.next()) {
            if (acceptsEachName(filter, file.path())) {
                entries.add(new Entry(file));
            }
        }
        return entries;
    }

    /** The listing is flat, so the filter is asked about each directory on the way. */
    private static boolean acceptsEachName(Filter filter, String path) {
        int start = 0;
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', start)) {
            if (!filter.accepts(path.substring(0, slash), path.substring(start, slash))) {
                return false;
            }
            start = slash + 1;
        }
        return filter.accepts(path, path.substring(start));
    }

    @Override
    public @Nullable Entry stat(String path) throws IOException {
        TrinoInputFile file = TrinoInternals.uncached(files.newInputFile(resolve(path)));
        if (TrinoInternals.isInS3(file)) {
            // A listing would have the ETag too, but that of a directory bucket has no order and cannot start at a
            // name.
            HeadObjectResponse object = TrinoInternals.head(file);
            return object == null
                    ? null
                    : new Entry(FileIdentity.ofObject(
                            path, object.contentLength(), object.lastModified().toEpochMilli(), object.eTag()));
        }
        try {
            return new Entry(Listing.identity(path, file.length(), file.lastModified()));
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    @Override
    public Source open(String path) throws IOException {
        try {
            return open(
                    path,
                    TrinoInternals.uncached(files.newInputFile(resolve(path))).length());
        } catch (FileNotFoundException e) {
            throw missing(path);
        }
    }

    @Override
    public Source open(FileIdentity file) {
        return open(file.path(), file.size());
    }

    private Source open(String path, long size) {
        return new RemoteSource(size) {
            /** Each request has its own input, since Trino's are for one thread. */
            @Override
            protected byte[] fetch(long position, int length) throws IOException {
                try (TrinoInput input = TrinoInternals.uncached(files.newInputFile(resolve(path), size))
                        .newInput()) {
                    byte[] bytes = new byte[length];
                    input.readFully(position, bytes, 0, length);
                    return bytes;
                } catch (FileNotFoundException e) {
                    throw missing(path);
                }
            }
        };
    }

    /** The core tells a lost file from a failed read by this exception. */
    private NoSuchFileException missing(String path) {
        return new NoSuchFileException(locate(path));
    }

    @Override
    public Draft create() throws IOException {
        return new TrinoDraft(files, root);
    }

    @Override
    public void delete(String path) throws IOException {
        files.deleteFile(resolve(path));
    }

    @Override
    public void deleteAbandonedDrafts() throws IOException {
        long limit = MILLISECONDS.toNanos(Instant.now().minus(ABANDONED_AFTER).toEpochMilli());
        for (Entry draft : list((path, _) -> path.startsWith(TrinoDraft.PREFIX))) {
            if (draft.identity().modified() < limit) {
                delete(draft.identity().path());
            }
        }
    }

    /** Trino can only delete a directory with all that is in it, which by then may be another writer's. */
    @Override
    public void deleteIfEmpty() {}
}
