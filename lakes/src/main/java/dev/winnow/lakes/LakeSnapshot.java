package dev.winnow.lakes;

import dev.winnow.TableVersion;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.ValueRange;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.text.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A state of the log, with the storage's identity for each file. That identity is what Spark and Trino see too, so one
 * index serves all three, and a file that was overwritten against the format's rules is not taken for the old one.
 */
final class LakeSnapshot implements SourceSnapshot {
    private static final AtomicLong MADE = new AtomicLong();

    private final Optional<String> id = Optional.of(Long.toString(MADE.incrementAndGet()));
    private final TableLog.State state;
    private final LakeStorage storage;
    private final List<Storage.Entry> files = new ArrayList<>();
    private final Map<List<Object>, Optional<String>> mismatches = new ConcurrentHashMap<>();

    LakeSnapshot(TableLog.State state, LakeStorage storage) throws IOException {
        this.state = state;
        this.storage = storage;
        Map<String, Long> sizes = new TreeMap<>();
        state.files().forEach((path, file) -> sizes.put(path, file.size()));
        Map<String, Storage.Entry> found = storage.find(sizes);
        // A missing file stays in the table, so that a query that needs it fails.
        sizes.forEach((path, size) -> files.add(
                found.containsKey(path)
                        ? found.get(path)
                        : new Storage.Entry(new FileIdentity(path, size, 0, 0, FileIdentity.NO_ID))));
    }

    TableLog.State state() {
        return state;
    }

    @Override
    public List<Storage.Entry> files() {
        return files;
    }

    @Override
    public Optional<String> id() {
        return id;
    }

    @Override
    public Optional<TableVersion> version() {
        return state.version();
    }

    @Override
    public Optional<Field> schema() {
        return Optional.of(state.schema());
    }

    /** Upkeep also asks about retained files. */
    @Override
    public Partition partition(FileIdentity file) {
        LoggedFile logged = state.files().get(file.path());
        return logged == null ? Partition.NONE : logged.partition();
    }

    @Override
    public ValueRange range(FileIdentity file, Field column) {
        LoggedFile logged = state.files().get(file.path());
        return logged == null ? ValueRange.UNKNOWN : logged.range(column);
    }

    @Override
    public boolean mayHoldAny(FileIdentity file, Field column, List<byte[]> codes) {
        LoggedFile logged = state.files().get(file.path());
        return logged == null || logged.mayHoldAny(column, codes);
    }

    @Override
    public void checkReadable(FileIdentity file, Field fileSchema) {
        LoggedFile logged = state.files().get(file.path());
        if (logged == null) {
            return;
        }
        Set<String> supplied = logged.partition().constants().keySet();
        String feature = mismatches
                .computeIfAbsent(
                        List.of(fileSchema, supplied),
                        unused -> Optional.ofNullable(mismatch(without(supplied), fileSchema)))
                .orElseGet(() -> logged.unsupported(fileSchema));
        if (feature != null) {
            throw LogFailures.unsupported(storage.locate(file.path()), feature);
        }
    }

    /** What a file stores of a partition's columns is never read. */
    private Field without(Set<String> columns) {
        return state.schema()
                .withChildren(state.schema().children().stream()
                        .filter(column -> !columns.contains(column.name()))
                        .toList());
    }

    /** Iceberg's times and UUIDs in ORC, for example, are numbers and bytes to any other reader. */
    private static @Nullable String mismatch(Field declared, Field stored) {
        Type from = stored.type();
        Type to = declared.type();
        boolean converts = from.kind() == to.kind()
                || from.kind() == Type.Kind.NULL
                || (from.isTextOrBinary() && to.isTextOrBinary())
                || (from.isExactNumber() && (to.isExactNumber() || to.kind() == Type.Kind.FLOAT))
                || ((from.isTimestamp() || from.kind() == Type.Kind.DATE) && to.isTimestamp());
        if (!converts) {
            return "the " + to + " field " + Names.quote(declared.name()) + " stored as " + from;
        }
        for (Field field : declared.children()) {
            Field child = stored.childFor(field);
            String found = child == null ? null : mismatch(field, child);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    @Override
    public RowRanges deleted(FileIdentity file, RowRanges rows) {
        RowRanges deleted =
                Objects.requireNonNull(state.files().get(file.path())).deleted(file, rows);
        return deleted.isEmpty() || rows.isEmpty()
                ? RowRanges.NONE
                : deleted.slice(rows.start(0), rows.end(rows.size() - 1));
    }

    /** Both formats delete a file once no snapshot needs it, so asking the storage saves reading the whole history. */
    @Override
    public List<Storage.Entry> retainedFiles(List<FileIdentity> indexed) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        indexed.forEach(file -> sizes.put(file.path(), file.size()));
        return List.copyOf(storage.find(sizes).values());
    }
}
