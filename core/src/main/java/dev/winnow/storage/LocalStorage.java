package dev.winnow.storage;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A directory on a local or mounted disk. Symbolic links are followed. */
public final class LocalStorage implements Storage {
    /** The JDK copies each read through a native buffer of its size, which the thread then keeps. */
    private static final int LARGEST_READ = 256 * 1024;

    /** Bounds the memory that their real paths take. */
    private static final int FILES_AT_ONCE = 20_000;

    private final Path root;
    private final ReadPermission permission;

    public LocalStorage(Path root) {
        this(root, ReadPermission.OWNER);
    }

    private LocalStorage(Path root, ReadPermission permission) {
        this.root = root;
        this.permission = permission;
    }

    @Override
    public String locate(String path) {
        return root.resolve(path).toString();
    }

    @Override
    public boolean isLocalDisk() {
        return true;
    }

    @Override
    public List<Entry> list(Filter filter) throws IOException {
        return Walk.list(filter, () -> new LocalWalk(root, filter).walk());
    }

    @Override
    public @Nullable Entry stat(String path) throws IOException {
        try {
            Path file = root.resolve(path);
            LocalAttributes attributes = LocalAttributes.of(file, LinkOption.NOFOLLOW_LINKS);
            if (!attributes.isLink()) {
                return new Entry(attributes.identity(path), attributes.permission());
            }
            Path target = file.toRealPath();
            return new Entry(
                    LocalAttributes.of(target).identity(path),
                    permissionOfPath(target, root.toRealPath()),
                    attributes.changed());
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    @Override
    public Source open(String path) throws IOException {
        FileChannel channel = FileChannel.open(root.resolve(path));
        long size = channel.size();
        return new Source() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public void read(long position, byte[] into, int offset, int length) throws IOException {
                for (int done = 0; done < length; ) {
                    ByteBuffer part = ByteBuffer.wrap(into, offset + done, Math.min(length - done, LARGEST_READ));
                    int read = channel.read(part, position + done);
                    if (read < 0) {
                        throw new EOFException("it ends early");
                    }
                    done += read;
                }
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    @Override
    public Draft create() throws IOException {
        return LocalDraft.create(root, permission);
    }

    @Override
    public void delete(String path) throws IOException {
        Files.deleteIfExists(root.resolve(path));
    }

    @Override
    public void deleteAbandonedDrafts() throws IOException {
        LocalDraft.deleteAbandoned(root);
    }

    @Override
    public void deleteIfEmpty() throws IOException {
        try {
            if (Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
                Files.deleteIfExists(root);
            }
        } catch (DirectoryNotEmptyException e) {
            // What is left belongs to someone else, or to a running build.
        }
    }

    @Override
    public ReadPermission permission() {
        return permission;
    }

    @Override
    public Storage readableBy(ReadPermission readers) {
        return new LocalStorage(root, readers);
    }

    @Override
    public void share(String path) throws IOException {
        LocalAttributes.share(root.resolve(path), permission);
    }

    @Override
    public ReadPermission readersOf(
            List<Entry> files, Storage destination, Function<FileIdentity, Optional<Entry>> madeBefore)
            throws IOException {
        Path index = destination instanceof LocalStorage local ? nearestReal(local.root.toAbsolutePath()) : null;
        ReadPermission listed =
                permissionOfPath(root.toRealPath(), index).and(files).and(permissionOfFolders(files, index));
        if (!LocalAttributes.UNIX || listed.equals(ReadPermission.OWNER)) {
            return listed;
        }
        // An access control list may shut out the file's group, or anyone by name, whatever the mode says.
        for (int first = 0; first == 0 || first < files.size(); first += FILES_AT_ONCE) {
            if (hasAccessList(
                    files.subList(first, Math.min(files.size(), first + FILES_AT_ONCE)), listed, index, madeBefore)) {
                return ReadPermission.OWNER;
            }
        }
        return listed;
    }

    private boolean hasAccessList(
            List<Entry> files,
            ReadPermission listed,
            @Nullable Path index,
            Function<FileIdentity, Optional<Entry>> madeBefore)
            throws IOException {
        Set<Path> ends = new HashSet<>();
        for (Entry file : files) {
            // Setting a list changes a file's identity, but not that of the files in a directory.
            FileIdentity identity = file.identity();
            boolean cleared = madeBefore
                    .apply(identity)
                    .filter(made -> made.permission().equals(listed))
                    .isPresent();
            ends.add(root.resolve(cleared ? identity.directory() : identity.path())
                    .toAbsolutePath());
        }
        Set<Path> steps = new HashSet<>();
        for (Path end : ends) {
            addSteps(nearestReal(end), steps);
            addSteps(nearestReal(end.getParent()), steps);
        }
        if (listed.equals(ReadPermission.EVERYONE)) {
            // A list on the way to both guards the index just as it guards the data.
            steps.removeIf(step -> index != null && index.startsWith(step));
        } else if (index != null) {
            // New files take over their directory's default list, whose users then count as the group.
            steps.add(index);
        }
        return AccessLists.anyOn(List.copyOf(steps));
    }

    /** The entry of a file that was named, and not listed, says nothing of the folders on the way to it. */
    private ReadPermission permissionOfFolders(List<Entry> files, @Nullable Path reached) throws IOException {
        ReadPermission readers = ReadPermission.EVERYONE;
        for (String folder : files.stream()
                .map(file -> file.identity().directory())
                .distinct()
                .toList()) {
            try {
                readers = readers.and(permissionOfPath(root.resolve(folder).toRealPath(), reached));
            } catch (NoSuchFileException e) {
                // Its files are gone with it, so nothing will be made from them.
            }
        }
        return readers;
    }

    private static void addSteps(@Nullable Path end, Set<Path> steps) {
        Path step = end;
        while (step != null && steps.add(step)) {
            step = step.getParent();
        }
    }

    /** Asks once for each step, since another process may remove an empty index directory at any moment. */
    private static @Nullable Path nearestReal(@Nullable Path path) throws IOException {
        for (Path step = path; step != null; step = step.getParent()) {
            try {
                return step.toRealPath();
            } catch (FileSystemException e) {
                // It is not there, so whoever reaches the step above would reach it.
            }
        }
        return null;
    }

    /** Who can pass each step to the target that is not also a step to {@code reached}. */
    static ReadPermission permissionOfPath(Path target, @Nullable Path reached) throws IOException {
        ReadPermission permission = ReadPermission.EVERYONE;
        for (Path step = target; step != null && (reached == null || !reached.startsWith(step)); ) {
            permission = permission.and(LocalAttributes.of(step).permission());
            step = step.getParent();
        }
        return permission;
    }
}
