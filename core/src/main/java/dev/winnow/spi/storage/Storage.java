package dev.winnow.spi.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A directory tree. Paths are relative to its root and have forward slashes. Thread-safe. */
public interface Storage extends Paced {
    /**
     * A listed file.
     *
     * @param permission who can read it once they have reached the root
     * @param movedAt when a folder or link on the way to it last seems to have been renamed or replaced, in nanoseconds
     *     since 1970; 0 if that is not known
     */
    record Entry(FileIdentity identity, ReadPermission permission, long movedAt) {
        public Entry(FileIdentity identity, ReadPermission permission) {
            this(identity, permission, 0);
        }

        /** For a store that does not say who may read the file. */
        public Entry(FileIdentity identity) {
            this(identity, ReadPermission.OWNER);
        }
    }

    /** Decides which names a listing looks at. It may throw to end the listing. */
    @FunctionalInterface
    interface Filter {
        boolean accepts(String path, String name);

        /** Whether a file that is renamed during the listing must still be in it, at the price of listing again. */
        default boolean mustMissNothing() {
            return false;
        }

        /**
         * Paths that were in the tree earlier, about a page of a listing apart. A storage that lists page by page may start
         * at all of them at once. They are only hints, and asking for them may take a few round trips.
         */
        default List<String> landmarks() {
            return List.of();
        }

        /** Directories under which all accepted files lie, for a storage that can only list whole trees. */
        default Set<String> directories() {
            return Set.of("");
        }
    }

    /** Opens the locations of some schemes. Implemented by optional modules. */
    interface Provider {
        boolean opens(String scheme);

        /** The settings are Hadoop's, and count before its files. */
        Storage open(Location root, Map<String, String> settings);
    }

    /** A file that nobody sees until it is published. Closing discards it unless it was. */
    abstract class Draft extends OutputStream {
        /** Makes the bytes survive a power cut. */
        public abstract void sync() throws IOException;

        /** Gives the whole file its name in one step, replacing any file of that name. */
        public abstract void publish(String path) throws IOException;

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public abstract void write(byte[] bytes, int offset, int length) throws IOException;
    }

    /** The path as users would give it to another program. */
    String locate(String path);

    /**
     * The files at any depth, in the order of their paths.
     *
     * @throws java.nio.file.NoSuchFileException if the root does not exist
     */
    List<Entry> list(Filter filter) throws IOException;

    /** One file as it is now, or null if it is gone. */
    @Nullable
    Entry stat(String path) throws IOException;

    Source open(String path) throws IOException;

    /** Opens a listed file. A remote storage need not ask for its size. */
    default Source open(FileIdentity file) throws IOException {
        return open(file.path());
    }

    /** Whether each read of a listed file fails unless it gets the listed version, which saves asking for that. */
    default boolean pinsVersions() {
        return false;
    }

    /** Whether reading every column once costs so little that a build records seek points unasked. */
    default boolean readsAreCheap() {
        return !prefetches();
    }

    /** The size up to which files should grow. S3 takes 5 GiB in one request, and an upload in parts could be left half done. */
    default long largestFile() {
        return prefetches() ? 4L << 30 : Long.MAX_VALUE;
    }

    /** Whether {@link #locate} gives paths that any program here can open. */
    default boolean isLocalDisk() {
        return false;
    }

    /** Starts a file, and makes the root if it is missing. */
    Draft create() throws IOException;

    /** Deletes a file, if it is still there. */
    void delete(String path) throws IOException;

    /** Deletes the drafts whose writers have died. */
    void deleteAbandonedDrafts() throws IOException;

    /** Deletes the root if nothing is in it. */
    void deleteIfEmpty() throws IOException;

    /** Who may read the files that this publishes. A store without permissions of its own keeps the methods from here on. */
    default ReadPermission permission() {
        return ReadPermission.OWNER;
    }

    /** The same tree, in which files are published for exactly these readers, or else for fewer. */
    default Storage readableBy(ReadPermission readers) {
        return this;
    }

    /** Gives a file or folder that is already there this storage's {@link #permission}. */
    default void share(String path) throws IOException {}

    /** Takes a listed file away from those who are outside this storage's {@link #permission}. Gives it to nobody. */
    default void narrow(Entry file) throws IOException {
        ReadPermission allowed = file.permission().and(permission());
        if (allowed.group() != file.permission().group()) {
            readableBy(allowed).share(file.identity().path());
        }
    }

    /**
     * Of those who can reach the destination's root, the ones who are sure to be able to read all these files.
     *
     * @param madeBefore for a version of a file, a file in the destination that was made from it under this same check
     */
    default ReadPermission readersOf(
            List<Entry> files, Storage destination, Function<FileIdentity, Optional<Entry>> madeBefore)
            throws IOException {
        return ReadPermission.OWNER;
    }
}
