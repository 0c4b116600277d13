package dev.winnow.lakes.iceberg;

import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.UsageException;
import dev.winnow.lakes.Delete;
import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.LogValues;
import dev.winnow.lakes.LoggedFile;
import dev.winnow.lakes.TableState;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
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

/** Has Iceberg's own planner give a snapshot's files and match their deletes. */
final class IcebergPlanner {
    private static final int NEWEST_FORMAT = 3;

    private final TableOptions options;
    private final LakeStorage storage;
    private final Map<List<Integer>, List<List<Field>>> keys = new HashMap<>();

    /** One file of deletes may apply to every data file. */
    private final Map<List<Object>, Delete> described = new HashMap<>();

    /** The snapshot is null in a table that was never written. */
    private record Version(@Nullable Long snapshot, Schema schema) {}

    IcebergPlanner(LakeStorage storage, TableOptions options) {
        this.storage = storage;
        this.options = options;
    }

    TableState plan(TableMetadata metadata, String commit) throws IOException {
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

        Map<String, LoggedFile> files = new HashMap<>();
        if (version.snapshot != null) {
            try (CloseableIterable<FileScanTask> tasks = table.newScan()
                    .useSnapshot(version.snapshot)
                    .includeColumnStats()
                    .planFiles()) {
                for (FileScanTask task : tasks) {
                    check(task.file());
                    List<Delete> deletes = task.deletes().stream()
                            .map(delete -> described.computeIfAbsent(
                                    List.of(delete.location(), Objects.requireNonNullElse(delete.contentOffset(), 0L)),
                                    unused -> describe(delete, schema)))
                            .toList();
                    String path = storage.pathOf(task.file().location());
                    if (files.put(path, new IcebergFile(task, schema, deletes)) != null) {
                        throw LogFailures.unsupported(name, "the file " + path + " twice");
                    }
                }
            }
        }
        return new TableState(
                commit,
                schema.root(),
                schema.needsIds(),
                schema.withDefaults(),
                files,
                Optional.ofNullable(version.snapshot)
                        .map(id -> new TableVersion(
                                "Iceberg snapshot",
                                id.toString(),
                                Instant.ofEpochMilli(table.snapshot(id).timestampMillis()))));
    }

    private Delete describe(DeleteFile file, IcebergSchema schema) {
        check(file);
        String path = storage.pathOf(file.location());
        if (file.content() == FileContent.EQUALITY_DELETES) {
            return new Delete.Equal(
                    path,
                    keys.computeIfAbsent(
                            file.equalityFieldIds(),
                            ids -> ids.stream().map(schema::pathTo).toList()));
        }
        return file.format() == FileFormat.PUFFIN
                ? new Delete.Stored(path, file.contentOffset(), Math.toIntExact(file.contentSizeInBytes()))
                : new Delete.Positions(path);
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
