package dev.winnow.trino.storage;

import dev.winnow.spi.storage.SpooledDraft;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;

/** A draft that is copied to one of Trino's file systems when it is whole. */
final class TrinoDraft extends SpooledDraft {
    static final String PREFIX = ".winnow-draft-";

    /** Up to this size a file is written in one request. Definitions, the only files that are replaced, are smaller. */
    private static final int ONE_REQUEST = 8 << 20;

    private final TrinoFileSystem files;
    private final Location directory;

    TrinoDraft(TrinoFileSystem files, Location directory) throws IOException {
        this.files = files;
        this.directory = directory;
    }

    @Override
    public void publish(String path) throws IOException {
        Location target = directory.appendPath(path);
        if (!TrinoStorage.isObjectStore(directory)) {
            Location draft = directory.appendPath(PREFIX + UUID.randomUUID() + ".tmp");
            copyTo(draft);
            // Trino's rename does not replace.
            files.deleteFile(target);
            files.renameFile(draft, target);
        } else if (size() <= ONE_REQUEST) {
            files.newOutputFile(target).createOrOverwrite(contents().readAllBytes());
        } else {
            copyTo(target);
        }
    }

    private void copyTo(Location target) throws IOException {
        try (OutputStream out = files.newOutputFile(target).create()) {
            contents().transferTo(out);
        } catch (IOException e) {
            // Trino's streams cannot be aborted. Until this part of a file is gone, its checksums disown it.
            files.deleteFile(target);
            throw e;
        }
    }
}
