package dev.winnow.spi;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A small table format, whose log is in memory. */
final class LedgerSource implements TableSource {
    private final Storage storage;
    private final List<Field> columns = new ArrayList<>();
    private final Map<String, Storage.Entry> files = new TreeMap<>();
    private final Map<String, Storage.Entry> retired = new TreeMap<>();
    private final Map<String, RowRanges> deleted = new TreeMap<>();
    private final Map<String, Vector> defaults = new TreeMap<>();
    private int commits;

    private record State(
            Optional<String> id,
            Optional<Field> schema,
            List<Storage.Entry> files,
            List<Storage.Entry> retained,
            Partition constants,
            Map<String, RowRanges> deletes)
            implements SourceSnapshot {
        @Override
        public List<Storage.Entry> retainedFiles(List<FileIdentity> indexed) {
            return retained;
        }

        @Override
        public Partition partition(FileIdentity file) {
            return constants;
        }

        @Override
        public RowRanges deleted(FileIdentity file, RowRanges rows) {
            return deletes.getOrDefault(file.path(), RowRanges.NONE);
        }
    }

    LedgerSource(Storage storage) {
        this.storage = storage;
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public SourceSnapshot snapshot() {
        return new State(
                Optional.of("commit " + commits),
                Optional.of(Field.of("", Type.STRUCT, columns)),
                List.copyOf(files.values()),
                List.copyOf(retired.values()),
                Partition.of(Map.of(), Map.copyOf(defaults)),
                Map.copyOf(deleted));
    }

    void addColumn(String name, int id, Type type) {
        columns.add(Field.declared(name, type, id, List.of(name), List.of()));
        commits++;
    }

    void rename(int position, String name) {
        Field old = columns.get(position);
        columns.set(position, Field.declared(name, old.type(), old.fieldId(), List.of(), List.of()));
        commits++;
    }

    void setDefault(String column, long value) {
        defaults.put(column, new Vector.Longs(1, null, new long[] {value}));
        commits++;
    }

    void append(String path) throws IOException {
        files.put(path, retired.containsKey(path) ? retired.remove(path) : storage.stat(path));
        commits++;
    }

    void retire(String path) {
        retired.put(path, files.remove(path));
        commits++;
    }

    void delete(String path, RowRanges rows) {
        deleted.merge(path, rows, RowRanges::union);
        commits++;
    }
}
