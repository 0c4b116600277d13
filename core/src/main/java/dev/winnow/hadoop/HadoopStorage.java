package dev.winnow.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Location;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.SpooledDraft;
import dev.winnow.spi.storage.Storage;
import dev.winnow.storage.Walk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** A directory in HDFS, an object store or any other Hadoop file system. */
public final class HadoopStorage implements Storage {
    private static final String DRAFT_PREFIX = ".winnow-draft-";

    /** There are no locks that would show whether a draft's writer is alive. */
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    private static final String ABORTABLE = "fs.capability.outputstream.abortable";

    private final FileSystem files;
    private final Path root;
    private final ReadPermission permission;

    private record Directory(String prefix, ReadPermission permission, long modified) {}

    /** The root names its file system in full. */
    public HadoopStorage(FileSystem files, Path root) {
        this(files, root, ReadPermission.OWNER);
    }

    private HadoopStorage(FileSystem files, Path root, ReadPermission permission) {
        this.files = files;
        this.root = root;
        this.permission = permission;
    }

    static Storage open(Location location, Map<String, String> settings) {
        String scheme = location.scheme();
        try {
            Path path = new Path(
                    scheme, location.authority().isEmpty() ? null : location.authority(), "/" + location.path());
            FileSystem files = HadoopClients.of(path, settings);
            return new HadoopStorage(files, files.makeQualified(path));
        } catch (UsageException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            if (e instanceof UnsupportedFileSystemException || e.getCause() instanceof ClassNotFoundException) {
                throw HadoopLibraries.unsupported(location);
            }
            throw new WinnowException(
                    "Cannot open " + location + ": " + Calls.reason(e) + ". Check it, and Hadoop's settings.", e);
        }
    }

    @Override
    public String locate(String path) {
        return resolve(path).toString();
    }

    /** From parts, because a relative path with a colon would be taken for a URI. */
    private Path resolve(String path) {
        return new Path(
                root.toUri().getScheme(),
                root.toUri().getAuthority(),
                root.toUri().getPath() + "/" + path);
    }

    @Override
    public List<Entry> list(Filter filter) throws IOException {
        return Walk.list(filter, () -> walk(filter));
    }

    private Walk walk(Filter filter) throws IOException {
        // An object store's directories have no times that would show a rename.
        boolean timed = filter.mustMissNothing() && files instanceof DistributedFileSystem;
        List<Entry> entries = new ArrayList<>();
        Set<String> vanished = ConcurrentHashMap.newKeySet();
        List<Directory> visited = new ArrayList<>();
        List<Directory> level = List.of(
                new Directory("", ReadPermission.EVERYONE, timed ? status("").getModificationTime() : 0));
        while (!level.isEmpty()) {
            visited.addAll(level);
            List<List<FileStatus>> listings = map(level, directory -> childrenUnlessGone(directory.prefix, vanished));
            List<Directory> next = new ArrayList<>();
            for (int i = 0; i < level.size(); i++) {
                for (FileStatus child : listings.get(i)) {
                    String name = child.getPath().getName();
                    String path = level.get(i).prefix + name;
                    if (filter.accepts(path, name)) {
                        ReadPermission permission = level.get(i).permission.and(permissionOf(child));
                        if (child.isDirectory()) {
                            next.add(new Directory(path + "/", permission, child.getModificationTime()));
                        } else {
                            entries.add(new Entry(identity(path, child), permission));
                        }
                    }
                }
            }
            level = next;
        }
        entries.sort(Comparator.comparing(entry -> entry.identity().path()));
        return new Walk(
                entries, vanished, !timed || !map(visited, this::isUnchanged).contains(false));
    }

    private boolean isUnchanged(Directory directory) throws IOException {
        try {
            return status(directory.prefix).getModificationTime() == directory.modified;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private List<FileStatus> childrenUnlessGone(String directory, Set<String> vanished) throws IOException {
        try {
            return children(directory);
        } catch (NoSuchFileException e) {
            if (directory.isEmpty()) {
                throw e;
            }
            vanished.add(directory.substring(0, directory.length() - 1));
            return List.of();
        }
    }

    private List<FileStatus> children(String directory) throws IOException {
        return List.of(Calls.<FileStatus[]>get(resolve(directory), files::listStatus));
    }

    private static FileIdentity identity(String path, FileStatus status) {
        if (status instanceof EtagSource object) {
            return FileIdentity.ofObject(path, status.getLen(), status.getModificationTime(), object.getEtag());
        }
        long fileId = status instanceof HdfsFileStatus hdfs ? hdfs.getFileId() : FileIdentity.NO_ID;
        return new FileIdentity(path, status.getLen(), MILLISECONDS.toNanos(status.getModificationTime()), 0, fileId);
    }

    private static ReadPermission permissionOf(FileStatus status) {
        FsAction needed = status.isDirectory() ? FsAction.EXECUTE : FsAction.READ;
        // With an access control list the group's bits are only a mask, and anyone may be shut out by name.
        if (status.hasAcl() || !status.getPermission().getGroupAction().implies(needed)) {
            return ReadPermission.OWNER;
        }
        return status.getPermission().getOtherAction().implies(needed) ? ReadPermission.EVERYONE : groupOf(status);
    }

    /** Hadoop's groups have names and no numbers. */
    private static ReadPermission groupOf(FileStatus status) {
        byte[] name = status.getGroup().getBytes(UTF_8);
        return new ReadPermission(UUID.nameUUIDFromBytes(name).getLeastSignificantBits() & Long.MAX_VALUE);
    }

    @Override
    public @Nullable Entry stat(String path) throws IOException {
        try {
            FileStatus status = status(path);
            return status.isDirectory() ? null : new Entry(identity(path, status), permissionOf(status));
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private FileStatus status(String path) throws IOException {
        return Calls.get(resolve(path), files::getFileStatus);
    }

    @Override
    public Source open(String path) throws IOException {
        return open(identity(path, status(path)));
    }

    @Override
    public Source open(FileIdentity file) {
        return new HadoopSource(files, resolve(file.path()), file.size());
    }

    @Override
    public int width() {
        return REMOTE;
    }

    @Override
    public Draft create() throws IOException {
        return files.hasPathCapability(root, ABORTABLE) ? new Upload() : new Renamed();
    }

    /** For a store in which a file appears only when its stream is closed, and a rename is a copy. */
    private final class Upload extends SpooledDraft {
        Upload() throws IOException {}

        @Override
        public void publish(String path) throws IOException {
            Calls.run(resolve(path), target -> {
                FSDataOutputStream out = files.create(target, /* overwrite= */ true);
                try {
                    contents().transferTo(out);
                } catch (IOException | RuntimeException e) {
                    out.abort();
                    throw e;
                }
                out.close();
            });
        }
    }

    /** A private file that is renamed when whole. */
    private final class Renamed extends Draft {
        private final String name = DRAFT_PREFIX + UUID.randomUUID() + ".tmp";
        private final Path draft = resolve(name);
        private final FSDataOutputStream out;
        private boolean published;

        Renamed() throws IOException {
            Calls.run(root, files::mkdirs);
            out = Calls.get(draft, path -> FileSystem.create(files, path, new FsPermission((short) 0600)));
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Calls.run(draft, unused -> out.write(bytes, offset, length));
        }

        /** Closing is what makes a file durable here, and publishing closes it. */
        @Override
        public void sync() {}

        @Override
        public void publish(String path) throws IOException {
            Calls.run(draft, unused -> out.close());
            share(name);
            published = Calls.get(resolve(path), this::rename);
            if (!published) {
                throw new IOException("renaming a file to " + path + " was refused");
            }
        }

        private boolean rename(Path target) throws IOException {
            if (!target.getParent().equals(draft.getParent())) {
                files.mkdirs(target.getParent());
            }
            if (files instanceof DistributedFileSystem hdfs) {
                hdfs.rename(draft, target, Options.Rename.OVERWRITE);
                return true;
            }
            // The general rename does not replace. Only a definition is ever replaced.
            files.delete(target, false);
            return files.rename(draft, target);
        }

        @Override
        public void close() throws IOException {
            if (!published) {
                try {
                    Calls.run(draft, unused -> out.close());
                } finally {
                    delete(name);
                }
            }
        }
    }

    @Override
    public void delete(String path) throws IOException {
        Calls.run(resolve(path), file -> files.delete(file, false));
    }

    @Override
    public void deleteAbandonedDrafts() throws IOException {
        long limit = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
        for (FileStatus file : Calls.get(root, files::exists) ? children("") : List.<FileStatus>of()) {
            if (file.getPath().getName().startsWith(DRAFT_PREFIX) && file.getModificationTime() < limit) {
                delete(file.getPath().getName());
            }
        }
    }

    @Override
    public void deleteIfEmpty() throws IOException {
        if (Calls.get(root, files::exists) && children("").isEmpty()) {
            delete("");
        }
    }

    @Override
    public ReadPermission permission() {
        return permission;
    }

    @Override
    public Storage readableBy(ReadPermission readers) {
        return new HadoopStorage(files, root, readers);
    }

    @Override
    public void share(String path) throws IOException {
        FileStatus status = status(path);
        int allowed =
                permission.equals(ReadPermission.EVERYONE) ? 0755 : permission.equals(groupOf(status)) ? 0750 : 0700;
        int mode = status.isDirectory() ? allowed : allowed & 0666;
        Calls.run(resolve(path), file -> files.setPermission(file, new FsPermission((short) mode)));
    }

    /** Whoever reaches an index inside its table reaches the table. From elsewhere, every step to it counts. */
    @Override
    public ReadPermission readersOf(
            List<Entry> listed, Storage other, Function<FileIdentity, Optional<Entry>> madeBefore) throws IOException {
        // Another file system has other users and groups, and an object store's modes are made up.
        if (!(other instanceof HadoopStorage hadoop && hadoop.files.getUri().equals(files.getUri()))) {
            return ReadPermission.OWNER;
        }
        ReadPermission readers = ReadPermission.EVERYONE.and(listed);
        boolean inside = other.locate("").startsWith(locate("") + "/");
        for (Path step = root; !inside && step != null; step = step.getParent()) {
            readers = readers.and(permissionOf(Calls.get(step, files::getFileStatus)));
        }
        // An object store's folders guard nothing, and each would cost requests.
        return files.hasPathCapability(root, ABORTABLE) ? readers : readers.and(permissionOfFolders(listed));
    }

    /** The entry of a file that was named, and not listed, says nothing of the folders on the way to it. */
    private ReadPermission permissionOfFolders(List<Entry> entries) throws IOException {
        Set<String> folders = new HashSet<>();
        for (Entry entry : entries) {
            String path = entry.identity().path();
            for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
                folders.add(path.substring(0, slash));
            }
        }
        return map(List.copyOf(folders), this::permissionUnlessGone).stream()
                .reduce(ReadPermission.EVERYONE, ReadPermission::and);
    }

    private ReadPermission permissionUnlessGone(String folder) throws IOException {
        try {
            return permissionOf(status(folder));
        } catch (NoSuchFileException e) {
            return ReadPermission.EVERYONE; // Its files are gone with it, so nothing will be made from them.
        }
    }
}
