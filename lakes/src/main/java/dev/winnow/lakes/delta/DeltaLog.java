package dev.winnow.lakes.delta;

import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.LogValues;
import dev.winnow.lakes.LoggedFile;
import dev.winnow.lakes.Remembered;
import dev.winnow.lakes.TableLog;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A Delta table's log, which Delta Kernel replays. */
final class DeltaLog implements TableLog {
    /** Kernel passes more than these, and leaves the rest to its caller. A column of variants is refused by its type. */
    private static final Set<String> READER_FEATURES = Set.of(
            "columnMapping",
            "deletionVectors",
            "timestampNtz",
            "typeWidening",
            "typeWidening-preview",
            "v2Checkpoint",
            "vacuumProtocolCheck",
            "variantType",
            "variantType-preview",
            "variantShredding",
            "variantShredding-preview");

    /** With these the newest commits may be known only to a catalog. */
    private static final Set<String> OWNED_COMMITS =
            Set.of("catalogManaged", "catalogOwned-preview", "coordinatedCommits-preview");

    private final LakeStorage storage;
    private final TableOptions options;
    private final Engine engine;
    private @Nullable Replayed last;

    /** The commit is the newest that the log had, if that is still there as a file. */
    private record Replayed(
            State state, long newest, @Nullable FileIdentity commit) {}

    DeltaLog(String folder, TableOptions options) {
        this.options = options;
        storage = new LakeStorage(folder, List.of(KernelFiles.TABLE), options.settings());
        engine = DefaultEngine.create(new KernelFiles(storage));
    }

    @Override
    public LakeStorage storage() {
        return storage;
    }

    @Override
    public State current() throws IOException {
        // Commits have no gaps and are cleaned up oldest first. So if the next one was missing while ours is still
        // there, and not another table's of that number, then nothing has been committed.
        if (last != null
                && last.commit != null
                && commit(last.newest + 1) == null
                && last.commit.equals(commit(last.newest))) {
            return last.state;
        }
        Table table = Table.forPath(engine, KernelFiles.TABLE);
        try {
            Snapshot newest = table.getLatestSnapshot(engine);
            FileIdentity commit = commit(newest.getVersion());
            checkFeatures(newest);
            last = new Replayed(stateOf(chosen(table, newest)), newest.getVersion(), commit);
            return last.state;
        } catch (KernelException e) {
            throw new WinnowException(
                    "Cannot read the Delta table " + storage.locate("") + ": "
                            + LogFailures.firstLine(String.valueOf(e.getMessage()))
                                    .replace(KernelFiles.TABLE, storage.locate(""))
                            + ".",
                    e);
        }
    }

    private @Nullable FileIdentity commit(long version) throws IOException {
        return storage.identity("_delta_log/" + StringUtils.leftPad(Long.toString(version), 20, '0') + ".json");
    }

    private Snapshot chosen(Table table, Snapshot newest) {
        String asOf = options.asOf().orElse(null);
        if (asOf == null) {
            return newest;
        }
        Long version = Spellings.plainLong(asOf);
        Instant time = LogValues.instant(asOf, options.timeZone());
        Snapshot chosen;
        if (version != null) {
            chosen = table.getSnapshotAsOfVersion(engine, version);
        } else if (time != null) {
            chosen = time.toEpochMilli() >= newest.getTimestamp(engine)
                    ? newest
                    : table.getSnapshotAsOfTimestamp(engine, time.toEpochMilli());
        } else {
            throw new UsageException(
                    Names.excerpt(asOf) + " is no version or time. Write one like 12 or '2026-03-01 12:00:00'.");
        }
        checkFeatures(chosen);
        return chosen;
    }

    private void checkFeatures(Snapshot snapshot) {
        Set<String> features = new TreeSet<>(snapshot.getProtocol().getReaderFeatures());
        features.removeAll(READER_FEATURES);
        snapshot.getProtocol().getWriterFeatures().stream()
                .filter(OWNED_COMMITS::contains)
                .forEach(features::add);
        if (!features.isEmpty()) {
            throw LogFailures.unsupported(storage.locate(""), "the Delta feature " + String.join(", ", features));
        }
    }

    private State stateOf(Snapshot snapshot) throws IOException {
        DeltaSchema schema = new DeltaSchema(snapshot, storage.locate(""), options.timeZone());
        Map<Map<String, String>, Partition> partitions = new HashMap<>();
        Map<String, LoggedFile> files = new HashMap<>();
        try (CloseableIterator<FilteredColumnarBatch> batches =
                snapshot.getScanBuilder().build().getScanFiles(engine, true)) {
            while (batches.hasNext()) {
                try (CloseableIterator<Row> rows = batches.next().getRows()) {
                    while (rows.hasNext()) {
                        AddFile add = new AddFile(rows.next().getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
                        String path = pathOf(add.getPath());
                        Partition partition = partitions.computeIfAbsent(
                                VectorUtils.toJavaMap(add.getPartitionValues()), schema::partition);
                        DeltaFile file = new DeltaFile(
                                add.getSize(), partition, add.getStatsJson().orElse(null), schema, deletes(add, path));
                        if (files.put(path, file) != null) {
                            throw LogFailures.unsupported(storage.locate(""), "the file " + path + " twice");
                        }
                    }
                }
            }
        }
        Instant committed = Instant.ofEpochMilli(snapshot.getTimestamp(engine));
        return new State(
                schema.root(),
                files,
                Optional.of(new TableVersion("Delta version", Long.toString(snapshot.getVersion()), committed)));
    }

    private String pathOf(String text) {
        URI uri = URI.create(text);
        String path = uri.getPath();
        if (uri.isAbsolute()) {
            return storage.pathOf(uri.getScheme() + "://" + Objects.toString(uri.getAuthority(), "") + path);
        }
        return path.startsWith("/") ? storage.pathOf(path) : path;
    }

    private @Nullable Remembered<RowRanges> deletes(AddFile add, String path) {
        return add.getDeletionVector()
                .map(vector -> new Remembered<>(
                        "the deletion vector of " + storage.locate(path),
                        () -> LogValues.rows(
                                LongStream.of(DeletionVectorUtils.loadNewDvAndBitmap(engine, KernelFiles.TABLE, vector)
                                        ._2
                                        .toArray()))))
                .orElse(null);
    }
}
