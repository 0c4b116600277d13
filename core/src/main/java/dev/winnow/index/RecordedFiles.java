package dev.winnow.index;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.winnow.spi.storage.FileIdentity;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The versions of data files that a segment names, in the order of its footer. Their paths would take as much memory as
 * the table's listing, so only twelve bytes of each are kept, and the footer is read again for whoever needs more.
 * Thread-safe once its segment has been read.
 */
public final class RecordedFiles {
    private static final long NOT_UNIQUE = 0;

    private final IndexFile file;
    private final BiConsumer<IndexInput, Consumer<FileIdentity>> parser;
    private int[] pathHashes = new int[16];
    private long[] digests = new long[16];
    private int size;
    private SoftReference<List<FileIdentity>> identities = new SoftReference<>(null);

    /** The parser reports each file of the footer. */
    RecordedFiles(IndexFile file, BiConsumer<IndexInput, Consumer<FileIdentity>> parser) {
        this.file = file;
        this.parser = parser;
    }

    void add(FileIdentity identity) {
        if (size == digests.length) {
            resize(2 * size);
        }
        pathHashes[size] = identity.path().hashCode();
        digests[size++] = digest(identity);
    }

    /** Ends the adding. */
    void trim() {
        resize(size);
    }

    private void resize(int capacity) {
        pathHashes = Arrays.copyOf(pathHashes, capacity);
        digests = Arrays.copyOf(digests, capacity);
    }

    private static long digest(FileIdentity file) {
        if (!file.isUnique()) {
            return NOT_UNIQUE;
        }
        long stamp = Hashing.xxh3_64().hashLongLongToLong(file.size(), file.modified());
        return Hashing.xxh3_64().hashLongLongLongToLong(stamp, file.version(), file.fileId()) | 1;
    }

    /** The {@link String#hashCode} of a file's path. */
    public int pathHash(int number) {
        return pathHashes[number];
    }

    public boolean isUnique(int number) {
        return digests[number] != NOT_UNIQUE;
    }

    /**
     * Whether a unique file has the size, times and file id or ETag of this other one, and so its contents under
     * whatever path. A hash of 63 bits stands for those, as it does for the ETag itself.
     */
    public boolean hasVersionOf(int number, FileIdentity other) {
        return digests[number] == digest(other);
    }

    /** May read the segment, and so throw {@link UnusableIndexException}. */
    public synchronized List<FileIdentity> identities() {
        List<FileIdentity> kept = identities.get();
        if (kept != null) {
            return kept;
        }
        try (IndexFile.Reader reader = file.reader(new LongAdder())) {
            List<FileIdentity> read = reader.footer(footer -> {
                List<FileIdentity> named = new ArrayList<>(size);
                parser.accept(footer, named::add);
                IndexInput.require(named.size() == size);
                return named;
            });
            identities = new SoftReference<>(read);
            return read;
        }
    }
}
