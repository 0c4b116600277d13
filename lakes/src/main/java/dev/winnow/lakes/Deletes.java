package dev.winnow.lakes;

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
import org.jspecify.annotations.Nullable;

/** Reads the deletes of one snapshot, each when a query first needs it. Thread-safe. */
final class Deletes {
    private static final RowRanges ALL = RowRanges.of(0, Long.MAX_VALUE);

    /** The columns of a file of positions, with the ids that Iceberg reserves for them. */
    private static final List<List<Field>> POSITION =
            List.of(reserved("file_path", 2147483546, Type.STRING), reserved("pos", 2147483545, Type.integer(64)));

    private final ValueReader reader;
    private final LakeStorage storage;
    private final Map<String, Remembered<RowRanges>> vectors = new ConcurrentHashMap<>();
    private final Map<String, Remembered<Map<String, RowRanges>>> positions = new ConcurrentHashMap<>();
    private final Map<String, Remembered<Set<List<@Nullable Object>>>> keys = new ConcurrentHashMap<>();

    Deletes(TableSource table, LakeStorage storage) {
        reader = new ValueReader(table);
        this.storage = storage;
    }

    private static List<Field> reserved(String name, int id, Type type) {
        return List.of(Field.declared(name, type, id, List.of(name), List.of()));
    }

    /** Which of some rows of a data file are deleted. The result may also have rows that were not asked about. */
    RowRanges apply(LoggedFile logged, FileIdentity file, RowRanges rows) {
        RowRanges deleted = RowRanges.NONE;
        Map<List<List<Field>>, List<Set<List<@Nullable Object>>>> keysByFields = new HashMap<>();
        for (Delete delete : logged.deletes()) {
            if (delete instanceof Delete.Stored vector) {
                deleted = deleted.union(once(vectors, file.path(), vector.path(), () -> readVector(vector)));
            } else if (delete instanceof Delete.Inline vector) {
                deleted =
                        deleted.union(once(vectors, file.path(), "", () -> DeletionVectors.ofBitmap(vector.bitmap())));
            } else if (delete instanceof Delete.Positions pairs) {
                deleted = deleted.union(once(positions, pairs.path(), pairs.path(), () -> readPositions(pairs))
                        .getOrDefault(logged.spelling(), RowRanges.NONE));
            } else {
                Delete.Equal equal = (Delete.Equal) delete;
                keysByFields
                        .computeIfAbsent(equal.keys(), unused -> new ArrayList<>())
                        .add(once(keys, equal.path(), equal.path(), () -> readKeys(equal)));
            }
        }
        for (Map.Entry<List<List<Field>>, List<Set<List<@Nullable Object>>>> group : keysByFields.entrySet()) {
            RowRanges.Builder equal = new RowRanges.Builder();
            reader.read(file, logged.partition(), group.getKey(), rows, (row, values) -> {
                List<@Nullable Object> key = comparable(values);
                if (group.getValue().stream().anyMatch(gone -> gone.contains(key))) {
                    equal.add(row, row + 1);
                }
            });
            deleted = deleted.union(equal.build());
        }
        return deleted;
    }

    private <T> T once(Map<String, Remembered<T>> read, String key, String path, LogFailures.Step<T> reading) {
        return read.computeIfAbsent(key, unused -> new Remembered<>("the deletes in " + storage.locate(path), reading))
                .get();
    }

    private RowRanges readVector(Delete.Stored vector) throws IOException {
        try (Source source = storage.open(vector.path())) {
            return DeletionVectors.ofStored(source.read(vector.offset(), vector.length()));
        }
    }

    private Map<String, RowRanges> readPositions(Delete.Positions file) throws IOException {
        Map<String, LongStream.Builder> rows = new HashMap<>();
        reader.read(
                identity(file.path()),
                Partition.NONE,
                POSITION,
                ALL,
                (row, values) -> rows.computeIfAbsent(
                                (String) Objects.requireNonNull(values.get(0), "a position has no file"),
                                unused -> LongStream.builder())
                        .add((Long) Objects.requireNonNull(values.get(1), "a position has no row")));
        Map<String, RowRanges> byFile = new HashMap<>();
        rows.forEach((location, numbers) -> {
            RowRanges.Builder sorted = new RowRanges.Builder();
            numbers.build().sorted().forEachOrdered(row -> sorted.add(row, row + 1));
            byFile.put(location, sorted.build());
        });
        return byFile;
    }

    private Set<List<@Nullable Object>> readKeys(Delete.Equal file) throws IOException {
        Set<List<@Nullable Object>> gone = new HashSet<>();
        reader.read(
                identity(file.path()), Partition.NONE, file.keys(), ALL, (row, values) -> gone.add(comparable(values)));
        return gone;
    }

    private static List<@Nullable Object> comparable(List<@Nullable Object> values) {
        values.replaceAll(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
        return values;
    }

    private FileIdentity identity(String path) throws IOException {
        FileIdentity identity = storage.identity(path);
        if (identity == null) {
            throw new IOException("it is missing");
        }
        return identity;
    }
}
