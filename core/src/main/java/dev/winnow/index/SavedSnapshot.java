package dev.winnow.index;

import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What a table's log last resolved to, in its source's own form. It spares a new process the log, and is only a hint. */
public final class SavedSnapshot {
    static final String NAME = "_saved.snapshot";

    private SavedSnapshot() {}

    /** Null if it is missing, damaged or out of reach. The log is then read. */
    public static byte @Nullable [] read(Storage index) {
        try {
            Storage.Entry entry = index.stat(NAME);
            return entry == null ? null : read(index, entry);
        } catch (IOException e) {
            return null;
        }
    }

    private static byte @Nullable [] read(Storage index, Storage.Entry entry) {
        try (IndexFile.Reader reader = new IndexFile(index, entry, null).reader(new LongAdder())) {
            return reader.footer(IndexInput::bytes);
        } catch (UnusableIndexException e) {
            return null;
        }
    }

    /** Makes the file hold these bytes, for the storage's readers. With none it goes, since it may quote rows that are gone. */
    public static void replace(Storage index, byte @Nullable [] snapshot) throws IOException {
        Storage.Entry entry = index.stat(NAME);
        if (snapshot == null) {
            if (entry != null) {
                index.delete(NAME);
            }
        } else if (entry == null
                || !entry.permission().equals(index.permission())
                || !Arrays.equals(snapshot, read(index, entry))) {
            try (IndexFileWriter out = new IndexFileWriter(index, NAME)) {
                out.publish(new IndexOutput().bytes(snapshot), false);
            }
        }
    }
}
