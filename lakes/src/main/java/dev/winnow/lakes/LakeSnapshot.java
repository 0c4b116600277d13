package dev.winnow.lakes;

import dev.winnow.TableOptions;
import dev.winnow.TableVersion;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.ValueRange;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A state of the log, with the storage's identity for each file. That identity is what Spark and Trino see too, so one
 * index serves all three, and a file that was overwritten against the format's rules is not taken for the old one.
 */
final class LakeSnapshot implements SourceSnapshot {
    private static final AtomicLong MADE = new AtomicLong();

    private final Optional<String> id = Optional.of(Long.toString(MADE.incrementAndGet()));
    private final TableState state;
    private final TableOptions options;
    private final LakeStorage storage;
    private final List<Storage.Entry> files;
    private final FileCheck check;
    private final Deletes deletes;

    LakeSnapshot(TableState state, LakeSource source, TableOptions options) throws IOException {
        this.state = state;
        this.options = options;
        storage = source.storage();
        check = new FileCheck(state, options.timeZone());
        deletes = new Deletes(source, storage);
        Map<String, Long> sizes = new HashMap<>();
        state.files().forEach((path, file) -> sizes.put(path, file.size()));
        files = storage.find(sizes);
        if (files.size() < sizes.size()) {
            // A missing file stays in the table, so that a query that needs it fails.
            files.forEach(file -> sizes.remove(file.identity().path()));
            sizes.forEach((path, size) ->
                    files.add(new Storage.Entry(new FileIdentity(path, size, 0, 0, FileIdentity.NO_ID))));
        }
        files.sort((a, b) -> a.identity().path().compareTo(b.identity().path()));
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
        for (Bucket bucket : logged == null ? List.<Bucket>of() : logged.buckets()) {
            if (bucket.fieldId() == column.fieldId() && !bucket.mayHoldAny(column, codes)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void checkReadable(FileIdentity file, Field fileSchema) {
        LoggedFile logged = state.files().get(file.path());
        if (logged == null) {
            return;
        }
        Optional<String> feature = check.unsupported(fileSchema, logged.partition());
        if (feature.isPresent()) {
            throw LogFailures.unsupported(storage.locate(file.path()), feature.get());
        }
    }

    @Override
    public RowRanges deleted(FileIdentity file, RowRanges rows) {
        RowRanges deleted = deletes.apply(Objects.requireNonNull(state.files().get(file.path())), file, rows);
        return deleted.isEmpty() || rows.isEmpty()
                ? RowRanges.NONE
                : deleted.slice(rows.start(0), rows.end(rows.size() - 1));
    }

    /** Both formats delete a file once no snapshot needs it, so asking the storage saves reading the whole history. */
    @Override
    public List<Storage.Entry> retainedFiles(List<FileIdentity> indexed) throws IOException {
        Map<String, Long> sizes = new HashMap<>();
        indexed.forEach(file -> sizes.put(file.path(), file.size()));
        return storage.find(sizes);
    }

    @Override
    public byte @Nullable [] saved() {
        return StateWriter.write(state, storage, options);
    }
}
