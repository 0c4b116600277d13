package dev.winnow.lakes.delta;

import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.lakes.Delete;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.LogValues;
import dev.winnow.lakes.LoggedFile;
import dev.winnow.lakes.TableLog;
import dev.winnow.lakes.TableState;
import dev.winnow.spi.data.Partition;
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
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Has Delta Kernel replay a log. */
final class DeltaReplay {
    /** Kernel accepts other features too, but leaves them for its caller to apply. A column of variants is refused by its type. */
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

    DeltaReplay(LakeStorage storage, TableOptions options) {
        this.storage = storage;
        this.options = options;
        engine = DefaultEngine.create(new KernelFiles(storage));
    }

    TableState read() throws IOException {
        Table table = Table.forPath(engine, KernelFiles.TABLE);
        try {
            Snapshot newest = table.getLatestSnapshot(engine);
            FileIdentity commit = storage.identity(DeltaLog.pathOf(newest.getVersion()));
            checkFeatures(newest);
            return stateOf(chosen(table, newest), commit == null ? null : TableLog.nameOf(commit));
        } catch (KernelException e) {
            throw new WinnowException(
                    "Cannot read the Delta table " + storage.locate("") + ": "
                            + LogFailures.firstLine(String.valueOf(e.getMessage()))
                                    .replace(KernelFiles.TABLE, storage.locate(""))
                            + ".",
                    e);
        }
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
                    Names.excerpt(asOf) + " is not a version or a time. Write one like 12 or '2026-03-01 12:00:00'.");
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

    private TableState stateOf(Snapshot snapshot, @Nullable String commit) throws IOException {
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
                                add.getSize(), partition, add.getStatsJson().orElse(null), schema, deletes(add));
                        if (files.put(path, file) != null) {
                            throw LogFailures.unsupported(storage.locate(""), "the file " + path + " twice");
                        }
                    }
                }
            }
        }
        Instant committed = Instant.ofEpochMilli(snapshot.getTimestamp(engine));
        return new TableState(
                commit,
                schema.root(),
                false,
                Set.of(),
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

    private List<Delete> deletes(AddFile add) {
        DeletionVectorDescriptor vector = add.getDeletionVector().orElse(null);
        if (vector == null || vector.getCardinality() == 0) {
            return List.of();
        }
        if (vector.isInline()) {
            return List.of(new Delete.Inline(ByteBuffer.wrap(vector.inlineData())));
        }
        String location = vector.getAbsolutePath(KernelFiles.TABLE);
        return List.of(new Delete.Stored(
                storage.pathOf(location), vector.getOffset().orElse(0), vector.getSizeInBytes() + 2 * Integer.BYTES));
    }
}
