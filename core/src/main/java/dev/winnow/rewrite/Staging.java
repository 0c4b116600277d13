package dev.winnow.rewrite;

import dev.winnow.UsageException;
import dev.winnow.manifest.Manifest;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.LocalStorage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A new table while it is written: in a private, hidden directory beside its target, until one rename publishes it. */
final class Staging implements Closeable {
    private final Path target;
    private final Path scratch;

    /** The folders above the target that were missing, innermost first. */
    private final List<Path> madeParents = new ArrayList<>();

    private Storage folder;
    private boolean published;

    /** The source is null if it is not on a local disk. */
    Staging(@Nullable Path source, Path given) throws IOException {
        target = resolved(given.toAbsolutePath());
        if (source != null && target.startsWith(source.toRealPath())) {
            throw new UsageException(given + " is the source or inside it. Name a new directory elsewhere.");
        }
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS) && !isEmptyDirectory(target)) {
            throw new UsageException(given + " exists and is not an empty directory. Name a new one.");
        }
        for (Path parent = target.getParent(); parent != null && !Files.exists(parent); parent = parent.getParent()) {
            madeParents.add(parent);
        }
        Files.createDirectories(parent());
        scratch = Files.createTempDirectory(parent(), ".winnow-rewrite-");
        folder = new LocalStorage(Files.createDirectory(table()));
    }

    /** Follows the links in the part of a path that exists. */
    private static Path resolved(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null || Files.exists(path)) {
            return path.toRealPath();
        }
        Path next = resolved(parent).resolve(path.getFileName()).normalize();
        return Files.exists(next) ? next.toRealPath() : next;
    }

    private static boolean isEmptyDirectory(Path path) {
        String[] names = path.toFile().list();
        return names != null && names.length == 0;
    }

    Path parent() {
        return Objects.requireNonNull(target.getParent());
    }

    /** Where the new table's files go. */
    Path table() {
        return scratch.resolve("table");
    }

    /** A free name for the copy of a remote source. */
    Path download() {
        return scratch.resolve("source");
    }

    /** A free name for files that are needed only on the way. */
    Path workspace() {
        return scratch.resolve("arranged");
    }

    /** Opens the table and its files to those who can read all of the source and could enter the empty target. */
    void shareLike(Manifest source) throws IOException {
        Storage parent = new LocalStorage(parent());
        // Clustering mixes the files, so one permission serves all.
        ReadPermission readers = source.readersIn(parent, file -> Optional.empty());
        Storage table = new LocalStorage(table()).readableBy(readers);
        for (Storage.Entry file : table.list((path, name) -> true)) {
            table.share(file.identity().path());
        }
        if (Files.exists(target)) {
            readers = readers.and(new LocalStorage(target).readersOf(List.of(), parent, file -> Optional.empty()));
        }
        // Even the names of its folders are data.
        folder = table.readableBy(readers);
    }

    /** Gives the table its name. */
    void publish() throws IOException {
        folder.share("");
        // A rename replaces an empty directory, and fails if anything has been put into it since the check.
        Files.move(table(), target, StandardCopyOption.ATOMIC_MOVE);
        published = true;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> paths = Files.walk(scratch)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
        for (Path parent : madeParents) {
            if (!published && isEmptyDirectory(parent)) {
                Files.delete(parent);
            }
        }
    }
}
