package dev.winnow.rewrite;

import dev.winnow.UsageException;
import dev.winnow.build.Job;
import dev.winnow.index.FileNames;
import dev.winnow.manifest.Manifest;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A new table on its way to a remote store. An object store cannot rename a directory, so the files appear one by one,
 * and closing takes them all back unless they were kept.
 */
final class RemoteStaging implements Closeable {
    private final Storage target;
    private final Set<String> started = ConcurrentHashMap.newKeySet();
    private boolean kept;

    RemoteStaging(String source, Storage target) throws IOException {
        this.target = target;
        String location = target.locate("");
        if (source.contains("://") && mayBeInside(Location.parse(location), Location.parse(source))) {
            throw new UsageException(location + " is the source or inside it. Name a new directory elsewhere.");
        }
        requireEmpty();
    }

    /** One file system may be named with or without its port, or as Hadoop's default. */
    private static boolean mayBeInside(Location inner, Location outer) {
        boolean sameHost = inner.authority().isEmpty()
                || outer.authority().isEmpty()
                || host(inner).equalsIgnoreCase(host(outer));
        return sameHost
                && inner.scheme().replace("s3a", "s3").equals(outer.scheme().replace("s3a", "s3"))
                && (outer.path().isEmpty() || (inner.path() + "/").startsWith(outer.path() + "/"));
    }

    private static String host(Location location) {
        return location.authority().replaceFirst(":\\d+$", "");
    }

    /** The empty folders that a failed attempt has left do not count. */
    private void requireEmpty() throws IOException {
        UsageException taken =
                new UsageException(target.locate("") + " exists and is not an empty directory. Name a new one.");
        try {
            List<Storage.Entry> files = target.list((path, name) -> {
                if (!name.contains("=") && !name.equals(FileNames.DIRECTORY)) {
                    throw taken;
                }
                return true;
            });
            if (!files.isEmpty()) {
                throw taken;
            }
        } catch (NoSuchFileException e) {
            // As it should be.
        }
    }

    void copy(Path table, Manifest source, Job job) throws IOException {
        // Writing the files may have taken hours, and an upload replaces whatever has its name.
        requireEmpty();
        List<Storage.Entry> files = new LocalStorage(table).list((path, name) -> true);
        job.begin("Uploading", files.size());
        // This makes the directory, which is closed to others before any folder's name shows in it.
        target.create().close();
        Storage guarded = target.readableBy(source.readersIn(target, file -> Optional.empty()));
        guarded.share("");
        target.map(files, file -> {
            String path = file.identity().path();
            try (Storage.Draft draft = guarded.create()) {
                Files.copy(table.resolve(path), draft);
                started.add(path);
                draft.publish(path);
            }
            job.advance(1);
            return true;
        });
    }

    void keep() {
        kept = true;
    }

    @Override
    public void close() throws IOException {
        if (!kept && !started.isEmpty()) {
            // The target was empty, so any index in it is of these files.
            target.list((path, name) -> path.equals(FileNames.DIRECTORY) || path.startsWith(FileNames.DIRECTORY + "/"))
                    .forEach(file -> started.add(file.identity().path()));
            target.map(List.copyOf(started), path -> {
                target.delete(path);
                return true;
            });
        }
    }
}
