package dev.winnow.manifest;

import dev.winnow.Remedy;
import dev.winnow.TableChangedException;
import dev.winnow.TableOptions;
import dev.winnow.WinnowException;
import dev.winnow.format.DataFile;
import dev.winnow.format.UnfinishedFileException;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.ArchivedException;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.storage.Range;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.storage.UnreachableException;
import dev.winnow.storage.CountingSource;
import dev.winnow.storage.ListingException;
import dev.winnow.work.BoundedCache;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table's data files: lists them, opens the very version that was listed, and names the file in each failure. */
public final class DataFiles {
    /** Shared by all tables, so that its bound holds for the process. The key is a location and an identity. */
    private static final BoundedCache<List<Object>, DataFile> FOOTERS =
            new BoundedCache<>(Math.min(Runtime.getRuntime().maxMemory() / 16, 256L << 20), DataFile::weight);

    private final TableSource table;
    private final Storage storage;

    /** Hears of each unfinished file that is left out; null if those are failures. */
    private final @Nullable Consumer<String> warnings;

    private final Set<String> leftOut = new ConcurrentSkipListSet<>();

    /** Work on an open file. */
    @FunctionalInterface
    public interface Reading<T> {
        T apply(Source source, DataFile footer) throws IOException;
    }

    /** What the index has recorded of a file. Only for seek points is it asked even if the footer is cached. */
    public interface Recorded {
        Recorded NOTHING = new Recorded() {};

        /** Of the groups that will be read. */
        default List<Range> metadataRanges() {
            return List.of();
        }

        default byte[] pageMap() {
            return new byte[0];
        }

        default byte[] seekPoints(int group) {
            return new byte[0];
        }
    }

    public DataFiles(TableSource table) {
        this(table, null);
    }

    /** Leaves unfinished files out if the options say so. Only a directory can have any: a log names whole files. */
    public static DataFiles of(TableSource table, TableOptions options, Consumer<String> warnings) {
        return new DataFiles(table, options.skipsUnfinishedFiles() && table.mayHaveStrayFiles() ? warnings : null);
    }

    private DataFiles(TableSource table, @Nullable Consumer<String> warnings) {
        this.warnings = warnings;
        this.table = table;
        storage = table.storage();
    }

    public TableSource source() {
        return table;
    }

    public Storage storage() {
        return storage;
    }

    public String location() {
        return table.location();
    }

    public SourceSnapshot snapshot() {
        return snapshot(List::of);
    }

    public SourceSnapshot snapshot(Supplier<List<String>> landmarks) {
        return snapshot(false, landmarks);
    }

    public SourceSnapshot freshSnapshot() {
        return snapshot(true, List::of);
    }

    private SourceSnapshot snapshot(boolean fresh, Supplier<List<String>> landmarks) {
        try {
            return fresh ? table.freshSnapshot() : table.snapshot(landmarks);
        } catch (UnreachableException e) {
            throw new StoreFailure("list " + location(), e);
        } catch (ListingException e) {
            String where = Objects.requireNonNullElse(e.getFile(), location());
            throw new WinnowException("Cannot list " + where + ": " + e.getReason() + ". " + e.remedy() + ".", e);
        } catch (IOException e) {
            String where = e instanceof AccessDeniedException denied ? denied.getFile() : location();
            throw new WinnowException("Cannot list " + where + ": " + IoFailures.reason(e) + ". Check the path.", e);
        }
    }

    /** A file's footer, or null if it is a stray file and not data, or is left out. */
    @Nullable
    DataFile footer(FileIdentity file) {
        try (Source source = storage.open(file)) {
            return footer(file, source, Recorded.NOTHING);
        } catch (IOException | RuntimeException e) {
            WinnowException failure = failure(file, e);
            if (warnings == null
                    || !(e instanceof UnfinishedFileException)
                    || (failure instanceof TableChangedException && !isWrittenInPlace(file))) {
                throw failure;
            }
            String path = storage.locate(file.path());
            leftOut.add(path);
            warnings.accept("Left out " + path + ": " + e.getMessage() + ".");
            return null;
        }
    }

    /** Whether the changed file is the listed one that is still growing, and not another that has replaced it. */
    private boolean isWrittenInPlace(FileIdentity file) {
        try {
            Storage.Entry now = storage.stat(file.path());
            return now != null
                    && file.fileId() != FileIdentity.NO_ID
                    && now.identity().fileId() == file.fileId();
        } catch (IOException e) {
            return false;
        }
    }

    /** The locations of the unfinished files that were left out so far. */
    public List<String> leftOut() {
        return List.copyOf(leftOut);
    }

    /** Opens a file, does some work on it, and closes it. */
    public <T> T read(TableFile file, Reading<T> work) {
        try (Open open = open(file)) {
            return open.read(work);
        }
    }

    /** The same for a file that is in no manifest. Fails unless it is still this version. */
    public <T> T read(FileIdentity file, Reading<T> work) {
        return read(file, Recorded.NOTHING, new LongAdder(), work);
    }

    /** The same with what the index has recorded of it, and a meter for the bytes that are fetched. */
    public <T> T read(FileIdentity file, Recorded recorded, LongAdder meter, Reading<T> work) {
        try (Source source = new CountingSource(storage.open(file), meter)) {
            DataFile footer = Objects.requireNonNull(footer(file, source, recorded));
            T result = work.apply(source, footer.withSeekPoints(recorded::seekPoints));
            checkUnchanged(file);
            return result;
        } catch (IOException | RuntimeException e) {
            throw failure(file, e);
        }
    }

    public Open open(TableFile file) {
        return open(file, Recorded.NOTHING, new LongAdder());
    }

    /**
     * Opens a file for a query.
     *
     * @param meter counts the bytes that are fetched
     */
    public Open open(TableFile file, Recorded recorded, LongAdder meter) {
        if (file.failure() != null) {
            throw file.failure();
        }
        FileIdentity identity = file.identity();
        Source source = null;
        try {
            LongAdder fetched = new LongAdder();
            source = new CountingSource(new CountingSource(storage.open(identity), meter), fetched);
            // This only fails early. The check that counts follows each read.
            if (storage.isLocalDisk()) {
                checkUnchanged(identity);
            }
            DataFile footer = footer(identity, source, recorded);
            // The plan was made for this shape.
            if (footer == null
                    || !Arrays.equals(footer.groupStarts(), file.groupStarts())
                    || !footer.schema().equals(file.schema())) {
                checkUnchanged(identity);
                throw new WinnowException("The index's record of " + storage.locate(identity.path())
                        + " differs from the file. " + Remedy.REBUILD);
            }
            return new Open(identity, source, footer.withSeekPoints(recorded::seekPoints), fetched);
        } catch (IOException | RuntimeException e) {
            close(source);
            throw failure(identity, e);
        }
    }

    private @Nullable DataFile footer(FileIdentity file, Source source, Recorded recorded) throws IOException {
        List<Object> key = List.of(storage.locate(file.path()), file);
        DataFile footer = FOOTERS.get(key);
        if (footer != null) {
            return footer;
        }
        boolean settled = file.nanosUntilSettled() == 0;
        source.prefetch(() -> FileFormat.openingRanges(source.size(), recorded.metadataRanges()));
        // Asked for first, so that it travels together with the footer.
        byte[] pageMap = recorded.pageMap();
        footer = FileFormat.open(source, file.path(), !table.mayHaveStrayFiles());
        if (footer != null) {
            footer.usePageMap(pageMap);
            checkAfterReading(file);
            if (settled) {
                FOOTERS.put(key, footer);
            }
        }
        return footer;
    }

    private void checkAfterReading(FileIdentity file) throws IOException {
        if (!storage.pinsVersions()) {
            checkUnchanged(file);
        }
    }

    private void checkUnchanged(FileIdentity file) throws IOException {
        if (table.hasImmutableFiles()) {
            return;
        }

        Storage.Entry now = storage.stat(file.path());
        if (now == null || !now.identity().equals(file)) {
            throw new TableChangedException(storage.locate(file.path()));
        }
    }

    private WinnowException failure(FileIdentity file, Exception cause) {
        if (cause instanceof CancellationException cancelled) {
            throw cancelled;
        }
        if (cause instanceof WinnowException known) {
            return known;
        }
        String reason = IoFailures.reason(cause);
        // A parser may have taken the failed read for damage.
        for (Throwable inner = cause; inner != null; inner = inner.getCause()) {
            if (inner instanceof UnreachableException unreachable) {
                return new StoreFailure("read " + storage.locate(file.path()), unreachable);
            }
            if (inner instanceof ArchivedException) {
                return new WinnowException(
                        "Cannot read " + storage.locate(file.path())
                                + ": it is archived. Restore it from its storage class, or leave its partition out of the query.",
                        inner);
            }
        }
        try {
            checkUnchanged(file);
        } catch (TableChangedException changed) {
            return changed;
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
        if (table.hasImmutableFiles() && !(cause instanceof AccessDeniedException)) {
            return new WinnowException(
                    "Cannot read " + storage.locate(file.path()) + ": " + reason
                            + ". The table's log names it. Restore it, or read another snapshot.",
                    cause);
        }
        if (cause instanceof UnfinishedFileException && table.mayHaveStrayFiles()) {
            return new WinnowException(
                    "Cannot read " + storage.locate(file.path()) + ": " + reason
                            + ". Wait for its writer, or move it out of the table. " + Remedy.SKIP_UNFINISHED,
                    cause);
        }
        String remedy = cause instanceof AccessDeniedException ? "Get the right to read it" : "Replace it";
        return new WinnowException(
                "Cannot read " + storage.locate(file.path()) + ": " + reason + ". " + remedy
                        + (location().equals(storage.locate(file.path()))
                                ? ", or name another file."
                                : ", or move it out of the table."),
                cause);
    }

    private static void close(@Nullable Source source) {
        try {
            if (source != null) {
                source.close();
            }
        } catch (IOException e) {
            // Nothing was written, so nothing is lost.
        }
    }

    /** An open data file. */
    public final class Open implements AutoCloseable {
        private final FileIdentity identity;
        private final Source source;
        private final DataFile footer;
        private final LongAdder fetched;

        private Open(FileIdentity identity, Source source, DataFile footer, LongAdder fetched) {
            this.fetched = fetched;
            this.identity = identity;
            this.source = source;
            this.footer = footer;
        }

        /** The bytes that were read of it so far. */
        public long bytesRead() {
            return fetched.sum();
        }

        /** Returns the work's result only if the file is still the listed version afterwards. */
        public <T> T read(Reading<T> work) {
            try {
                T result = work.apply(source, footer);
                checkAfterReading(identity);
                return result;
            } catch (IOException | RuntimeException e) {
                throw failure(identity, e);
            }
        }

        @Override
        public void close() {
            DataFiles.close(source);
        }
    }
}
