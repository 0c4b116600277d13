package dev.winnow.lakes.iceberg;

import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.UsageException;
import dev.winnow.lakes.LakeSource;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.LogValues;
import dev.winnow.lakes.LoggedFile;
import dev.winnow.lakes.TableLog;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** An Iceberg table's manifests, from which Iceberg's own planner gives the files and matches their deletes. */
final class IcebergLog implements TableLog {
    private static final int NEWEST_FORMAT = 3;

    private final MetadataPointer pointer;
    private final TableOptions options;
    private final LakeStorage storage;
    private @Nullable Planned last;

    private record Planned(TableMetadata metadata, State state) {}

    /** The snapshot is null in a table that was never written. */
    private record Version(@Nullable Long snapshot, Schema schema) {}

    IcebergLog(MetadataPointer pointer, TableOptions options) throws IOException {
        this.pointer = pointer;
        this.options = options;
        storage = pointer.storage(pointer.current());
    }

    @Override
    public LakeStorage storage() {
        return storage;
    }

    @Override
    public Map<String, String> settings() {
        return pointer.settings();
    }

    @Override
    public State current() throws IOException {
        TableMetadata metadata = pointer.current();
        if (last == null || !isSame(last.metadata, metadata)) {
            last = new Planned(metadata, plan(metadata));
        }
        return last.state;
    }

    /** A catalog parses its answer anew each time. A table that was made again may use the same file names. */
    private static boolean isSame(TableMetadata a, TableMetadata b) {
        return Objects.equals(a.metadataFileLocation(), b.metadataFileLocation())
                && a.lastUpdatedMillis() == b.lastUpdatedMillis()
                && Objects.equals(a.uuid(), b.uuid())
                && a.refs().equals(b.refs());
    }

    private State plan(TableMetadata metadata) throws IOException {
        String name = storage.locate("");
        if (metadata.formatVersion() > NEWEST_FORMAT) {
            throw LogFailures.unsupported(name, "Iceberg's format version " + metadata.formatVersion());
        }
        if (metadata.properties().containsKey("encryption.key-id")) {
            throw LogFailures.unsupported(name, "encryption");
        }
        // Apart from any catalog, so that a scan is neither planned by it nor reported to it.
        Table table =
                new BaseTable(new StaticTableOperations(metadata, new StorageFileIO(storage)), name, report -> {});
        Version version = chosen(table);
        IcebergSchema schema = new IcebergSchema(metadata, version.schema, name);
        Deletes deletes = new Deletes(new LakeSource(this), storage, schema);
        Map<String, LoggedFile> files = new HashMap<>();
        if (version.snapshot != null) {
            try (CloseableIterable<FileScanTask> tasks = table.newScan()
                    .useSnapshot(version.snapshot)
                    .includeColumnStats()
                    .planFiles()) {
                for (FileScanTask task : tasks) {
                    check(task.file());
                    for (DeleteFile delete : task.deletes()) {
                        check(delete);
                    }
                    String path = storage.pathOf(task.file().location());
                    if (files.put(path, new IcebergFile(task, schema, deletes)) != null) {
                        throw LogFailures.unsupported(name, "the file " + path + " twice");
                    }
                }
            }
        }
        return new State(
                schema.root(),
                files,
                Optional.ofNullable(version.snapshot)
                        .map(id -> new TableVersion(
                                "Iceberg snapshot",
                                id.toString(),
                                Instant.ofEpochMilli(table.snapshot(id).timestampMillis()))));
    }

    private void check(ContentFile<?> file) {
        if (file.keyMetadata() != null) {
            throw LogFailures.unsupported(storage.locate(""), "encrypted files");
        }
        if (file.format() == FileFormat.AVRO) {
            throw LogFailures.unsupported(storage.locate(""), "data or deletes in Avro files");
        }
    }

    /** As in Spark, a branch has the table's schema, and any other snapshot the one that it was written with. */
    private Version chosen(Table table) {
        String asOf = options.asOf().orElse(SnapshotRef.MAIN_BRANCH);
        SnapshotRef ref = table.refs().get(asOf);
        if (ref == null ? asOf.equals(SnapshotRef.MAIN_BRANCH) : ref.isBranch()) {
            return new Version(ref == null ? null : ref.snapshotId(), table.schema());
        }
        Long id = ref != null
                ? Long.valueOf(ref.snapshotId())
                : NumberUtils.isDigits(asOf) ? Long.valueOf(NumberUtils.toLong(asOf, -1)) : null;
        Instant time = id == null ? LogValues.instant(asOf, options.timeZone()) : null;
        if (time != null) {
            id = SnapshotUtil.nullableSnapshotIdAsOfTime(table, time.toEpochMilli());
        }
        if (id == null || table.snapshot(id) == null) {
            throw new UsageException(storage.locate("") + " keeps no snapshot as of " + Names.excerpt(asOf)
                    + ". Give a snapshot's id, a time such as '2026-03-01 12:00:00', a branch or a tag.");
        }
        return new Version(id, SnapshotUtil.schemaFor(table, id));
    }
}
