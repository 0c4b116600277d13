package dev.winnow.storage;

import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Storage;
import dev.winnow.work.Pipeline;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One walk of a local directory tree, level by level and on all cores. Symbolic links are followed. */
final class LocalWalk {
    private static final int MAX_DEPTH = 256;
    private static final int NAMES_PER_JOB = 128;

    /** What Java puts in place of the bytes of a name that it cannot decode. */
    private static final char UNDECODED = '\uFFFD';

    private final Path root;
    private final Storage.Filter filter;
    private final Set<String> vanished = ConcurrentHashMap.newKeySet();

    /** A name in a directory. */
    private record Child(Path file, String path, Node parent) {}

    /**
     * A file or directory as it was found.
     *
     * @param settled whether a change after it was found is sure to show in its times
     */
    private record Node(
            Path file,
            LocalAttributes attributes,
            Storage.Entry entry,
            boolean settled,
            @Nullable Node parent) {}

    /** What lies in some directories. Of a file only the entry is kept, which takes a third of its node's memory. */
    private record Found(List<Storage.Entry> files, List<Node> directories) {
        Found() {
            this(new ArrayList<>(), new ArrayList<>());
        }

        void add(Found more) {
            files.addAll(more.files);
            directories.addAll(more.directories);
        }
    }

    LocalWalk(Path root, Storage.Filter filter) {
        this.root = root;
        this.filter = filter;
    }

    Walk walk() throws IOException {
        LocalAttributes attributes = LocalAttributes.of(root);
        Node top = node(root, attributes, new Storage.Entry(attributes.identity(""), ReadPermission.EVERYONE), null);
        List<Node> directories = new ArrayList<>(List.of(top));
        List<Storage.Entry> files = new ArrayList<>();
        Found level = children(top);
        for (int depth = 0; !level.files.isEmpty() || !level.directories.isEmpty(); depth++) {
            if (depth == MAX_DEPTH) {
                throw new ListingException(
                        null, "its folders nest more than " + MAX_DEPTH + " deep", "Move the files nearer to the top");
            }
            List<Node> below = level.directories;
            files.addAll(level.files);
            directories.addAll(below);
            level = new Found();
            Workers.map(below, this::childrenUnlessGone).forEach(level::add);
        }
        // Comparator.comparing is a lambda that a class-data archive cannot hold, which costs a new JVM milliseconds.
        files.sort((a, b) -> a.identity().path().compareTo(b.identity().path()));
        return new Walk(files, vanished, filter.mustMissNothing() && areUnchanged(directories));
    }

    private static Node node(Path file, LocalAttributes attributes, Storage.Entry entry, @Nullable Node parent) {
        boolean settled = attributes.isDirectory() && entry.identity().nanosUntilSettled() == 0;
        return new Node(file, attributes, entry, settled, parent);
    }

    private static boolean areUnchanged(List<Node> directories) throws IOException {
        return !Workers.map(directories, LocalWalk::isUnchanged).contains(false);
    }

    private static boolean isUnchanged(Node directory) throws IOException {
        FileIdentity before = directory.entry.identity();
        try {
            return directory.settled
                    && LocalAttributes.of(directory.file)
                            .identity(before.path())
                            .equals(before);
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private Found childrenUnlessGone(Node directory) throws IOException {
        try {
            return children(directory);
        } catch (NoSuchFileException e) {
            vanished.add(directory.entry.identity().path());
            return new Found();
        }
    }

    /** Reading the names takes as long as examining them, so other cores begin with that while they are read. */
    private Found children(Node directory) throws IOException {
        Found found = new Found();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory.file)) {
            Iterator<Path> names = stream.iterator();
            Iterator<Callable<Found>> jobs = new Iterator<>() {
                @Override
                public boolean hasNext() {
                    return names.hasNext();
                }

                @Override
                public Callable<Found> next() {
                    List<Child> some = nextChildren(directory, names);
                    return () -> examineEach(some);
                }
            };
            try (Pipeline<Found> examined = Pipeline.ofShortJobs(jobs, 1)) {
                for (Found some = examined.next(); some != null; some = examined.next()) {
                    found.add(some);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return found;
    }

    private List<Child> nextChildren(Node directory, Iterator<Path> names) {
        String prefix =
                directory.parent == null ? "" : directory.entry.identity().path() + "/";
        List<Child> children = new ArrayList<>();
        while (children.size() < NAMES_PER_JOB && names.hasNext()) {
            Path file = names.next();
            String name = String.valueOf(file.getFileName());
            String path = prefix.isEmpty() ? name : prefix + name;
            if (filter.accepts(path, name)) {
                children.add(new Child(file, path, directory));
            }
        }
        return children;
    }

    /** Files are opened by their names as text, which must therefore lead back to them. */
    private static void requireSpellable(Child child) throws ListingException {
        if (child.path.indexOf(UNDECODED) >= 0 && !child.file.toFile().exists()) {
            throw new ListingException(
                    child.file.toString(),
                    "its name is not in the character set that Java uses for files",
                    "Rename it in UTF-8, and run Java in a UTF-8 locale");
        }
    }

    private Found examineEach(List<Child> children) throws IOException {
        Found found = new Found();
        // Sorted runs leave the last sort, which has only one core, little to do.
        children.sort((a, b) -> a.path.compareTo(b.path));
        for (Child child : children) {
            requireSpellable(child);
            try {
                Node node = examine(child);
                if (node.attributes.isDirectory()) {
                    found.directories.add(node);
                } else if (node.attributes.isFile()) {
                    found.files.add(node.entry);
                }
            } catch (NoSuchFileException e) {
                vanished.add(child.path);
            }
        }
        return found;
    }

    private Node examine(Child child) throws IOException {
        LocalAttributes attributes = LocalAttributes.of(child.file, LinkOption.NOFOLLOW_LINKS);
        ReadPermission permission = child.parent.entry.permission();
        long movedAt = child.parent.entry.movedAt();
        if (attributes.isLink()) {
            movedAt = Math.max(movedAt, attributes.changed());
            Path target = follow(child);
            attributes = LocalAttributes.of(target);
            if (attributes.isDirectory()) {
                requireNoLoop(child, target);
            }
            permission = permission.and(LocalStorage.permissionOfPath(target, root.toRealPath()));
        }
        // Renaming a directory sets its change time, but not its modification time.
        if (attributes.isDirectory() && attributes.changed() != attributes.modified()) {
            movedAt = Math.max(movedAt, attributes.changed());
        }
        Storage.Entry entry =
                new Storage.Entry(attributes.identity(child.path), permission.and(attributes.permission()), movedAt);
        return node(child.file, attributes, entry, child.parent);
    }

    private Path follow(Child link) throws IOException {
        try {
            return link.file.toRealPath();
        } catch (NoSuchFileException e) {
            if (!filter.mustMissNothing()) {
                throw e;
            }
            // What it led to may be on a disk that is not mounted, and hold any rows.
            throw new ListingException(
                    link.file.toString(),
                    "it is a link to " + Files.readSymbolicLink(link.file) + ", which is not there",
                    "Restore the target, or remove the link");
        }
    }

    private static void requireNoLoop(Child link, Path target) throws IOException {
        for (Node above = link.parent; above != null; above = above.parent) {
            if (above.file.toRealPath().startsWith(target)) {
                throw new FileSystemLoopException(link.file.toString());
            }
        }
    }
}
