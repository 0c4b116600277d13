package dev.winnow.lakes.iceberg;

import dev.winnow.lakes.LakeStorage;
import dev.winnow.lakes.LogFailures;
import dev.winnow.lakes.LogValues;
import dev.winnow.lakes.Remembered;
import dev.winnow.spi.ValueReader;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads the delete files of one snapshot, each when a query first needs it. Thread-safe. */
final class Deletes {
    private static final RowRanges ALL = RowRanges.of(0, Long.MAX_VALUE);
    private static final List<List<Field>> POSITION = List.of(
            reserved(MetadataColumns.DELETE_FILE_PATH, Type.STRING),
            reserved(MetadataColumns.DELETE_FILE_POS, Type.integer(64)));

    private final ValueReader reader;
    private final LakeStorage storage;
    private final IcebergSchema schema;
    private final Map<String, Remembered<RowRanges>> vectors = new ConcurrentHashMap<>();
    private final Map<String, Remembered<Map<String, RowRanges>>> positions = new ConcurrentHashMap<>();
    private final Map<String, Remembered<Set<List<@Nullable Object>>>> keys = new ConcurrentHashMap<>();
    private final Map<Integer, List<Field>> paths = new ConcurrentHashMap<>();

    Deletes(TableSource table, LakeStorage storage, IcebergSchema schema) {
        reader = new ValueReader(table);
        this.storage = storage;
        this.schema = schema;
    }

    private static List<Field> reserved(Types.NestedField field, Type type) {
        return List.of(Field.declared(field.name(), type, field.fieldId(), List.of(field.name()), List.of()));
    }

    /**
     * Which of some rows of a data file its deletes remove.
     *
     * @param location the data file as the log spells it
     */
    RowRanges apply(List<DeleteFile> deletes, String location, FileIdentity file, Partition partition, RowRanges rows) {
        RowRanges deleted = RowRanges.NONE;
        Map<List<Integer>, List<Set<List<@Nullable Object>>>> keysByFields = new HashMap<>();
        for (DeleteFile delete : deletes) {
            if (delete.content() == FileContent.EQUALITY_DELETES) {
                keysByFields
                        .computeIfAbsent(delete.equalityFieldIds(), unused -> new ArrayList<>())
                        .add(once(keys, delete.location(), delete, () -> readKeys(delete)));
            } else if (delete.format() == FileFormat.PUFFIN) {
                deleted = deleted.union(once(vectors, location, delete, () -> readVector(delete)));
            } else {
                deleted = deleted.union(once(positions, delete.location(), delete, () -> readPositions(delete))
                        .getOrDefault(location, RowRanges.NONE));
            }
        }
        for (Map.Entry<List<Integer>, List<Set<List<@Nullable Object>>>> group : keysByFields.entrySet()) {
            RowRanges.Builder equal = new RowRanges.Builder();
            reader.read(file, partition, pathsTo(group.getKey()), rows, (row, values) -> {
                List<@Nullable Object> key = comparable(values);
                if (group.getValue().stream().anyMatch(gone -> gone.contains(key))) {
                    equal.add(row, row + 1);
                }
            });
            deleted = deleted.union(equal.build());
        }
        return deleted;
    }

    private static <T> T once(
            Map<String, Remembered<T>> read, String key, DeleteFile file, LogFailures.Step<T> reading) {
        return read.computeIfAbsent(key, unused -> new Remembered<>("the deletes in " + file.location(), reading))
                .get();
    }

    private RowRanges readVector(DeleteFile vector) throws IOException {
        try (Source source = storage.open(storage.pathOf(vector.location()))) {
            LongStream.Builder rows = LongStream.builder();
            PositionDeleteIndex.deserialize(source.read(vector.contentOffset(), vector.contentSizeInBytes()), vector)
                    .forEach(rows);
            return LogValues.rows(rows.build());
        }
    }

    private Map<String, RowRanges> readPositions(DeleteFile file) throws IOException {
        Map<String, LongStream.Builder> rows = new HashMap<>();
        reader.read(
                identity(file),
                Partition.NONE,
                POSITION,
                ALL,
                (row, values) -> rows.computeIfAbsent(
                                (String) Objects.requireNonNull(values.get(0), "a position has no file"),
                                unused -> LongStream.builder())
                        .add((Long) Objects.requireNonNull(values.get(1), "a position has no row")));
        Map<String, RowRanges> byFile = new HashMap<>();
        rows.forEach((location, numbers) -> byFile.put(location, LogValues.rows(numbers.build())));
        return byFile;
    }

    private Set<List<@Nullable Object>> readKeys(DeleteFile file) throws IOException {
        Set<List<@Nullable Object>> gone = new HashSet<>();
        reader.read(
                identity(file),
                Partition.NONE,
                pathsTo(file.equalityFieldIds()),
                ALL,
                (row, values) -> gone.add(comparable(values)));
        return gone;
    }

    private List<List<Field>> pathsTo(List<Integer> ids) {
        return ids.stream().map(id -> paths.computeIfAbsent(id, schema::pathTo)).toList();
    }

    private static List<@Nullable Object> comparable(List<@Nullable Object> values) {
        values.replaceAll(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
        return values;
    }

    private FileIdentity identity(DeleteFile file) throws IOException {
        FileIdentity identity = storage.identity(storage.pathOf(file.location()));
        if (identity == null) {
            throw new IOException("it is missing");
        }
        return identity;
    }
}
