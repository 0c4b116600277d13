package dev.winnow.storage;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.spi.storage.ReadPermission;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A private temporary file that is renamed when whole. Its writer holds a lock on it, which the system drops when the
 * writer dies; that is how an abandoned draft is told from a slow one.
 */
final class LocalDraft extends Storage.Draft {
    private static final String PREFIX = ".winnow-draft-";

    /** Marks this process's drafts: merely opening and closing one of them would drop its lock. */
    private static final String OWN_PREFIX =
            PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "-";

    private static final Duration ABANDONED_WITHOUT_LOCKS = Duration.ofDays(1);
    private static final int ATTEMPTS = 5;

    private final Path file;
    private final ReadPermission permission;
    private final FileChannel channel;

    private LocalDraft(Path file, ReadPermission permission) throws IOException {
        this.permission = permission;
        this.file = file;
        channel = FileChannel.open(file, WRITE);
    }

    static LocalDraft create(Path directory, ReadPermission permission) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                if (!Files.isDirectory(directory)) {
                    Files.createDirectories(directory);
                }
                LocalDraft draft = new LocalDraft(Files.createTempFile(directory, OWN_PREFIX, ".tmp"), permission);
                draft.lock();
                return draft;
            } catch (NoSuchFileException e) {
                // Another process removed the empty directory, or swept the draft away before it was locked.
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private void lock() throws IOException {
        try {
            channel.lock();
        } catch (IOException e) {
            // Some network disks have no locks. Drafts there are judged by their age.
        }
        if (!Files.exists(file)) {
            channel.close();
            throw new NoSuchFileException(file.toString());
        }
    }

    static void deleteAbandoned(Path directory) throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(directory, PREFIX + "*.tmp")) {
            for (Path draft : drafts) {
                if (!String.valueOf(draft.getFileName()).startsWith(OWN_PREFIX)) {
                    deleteIfAbandoned(draft);
                }
            }
        } catch (NoSuchFileException e) {
            // No directory, no drafts.
        }
    }

    private static void deleteIfAbandoned(Path draft) throws IOException {
        try (FileChannel probe = FileChannel.open(draft, WRITE)) {
            if (probe.tryLock() != null) {
                Files.deleteIfExists(draft);
            }
        } catch (OverlappingFileLockException e) {
            // Another thread is looking at the same draft.
        } catch (IOException noLock) {
            long modified = draft.toFile().lastModified();
            if (modified < System.currentTimeMillis() - ABANDONED_WITHOUT_LOCKS.toMillis()) {
                Files.deleteIfExists(draft);
            }
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
            channel.write(rest);
        }
    }

    @Override
    public void sync() throws IOException {
        channel.force(true);
    }

    @Override
    public void publish(String path) throws IOException {
        LocalAttributes.share(file, permission);
        Files.move(file, file.resolveSibling(path), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(file);
        }
    }
}
