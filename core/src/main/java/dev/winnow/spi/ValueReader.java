package dev.winnow.spi;

import dev.winnow.format.ColumnReaders;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Access;
import dev.winnow.predicate.Reference;
import dev.winnow.scan.SliceScan;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.Partition;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.source.TableSource;
import dev.winnow.spi.storage.FileIdentity;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads fields of single files, for a source that works out deleted rows. It runs on the calling thread. Thread-safe. */
public final class ValueReader {
    private static final JavaValues OBJECTS = new JavaValues(ZoneOffset.UTC);

    private final DataFiles data;

    public ValueReader(TableSource source) {
        data = new DataFiles(source);
    }

    /** Takes one row's values, as {@link dev.winnow.Row} has them. */
    @FunctionalInterface
    public interface Sink {
        void accept(long row, List<@Nullable Object> values);
    }

    /**
     * Reads those of some rows that the file has.
     *
     * @param paths for each value, the declared fields from a column down through structs
     */
    public void read(FileIdentity file, Partition partition, List<List<Field>> paths, RowRanges rows, Sink sink) {
        data.read(file, (source, footer) -> {
            TableFile shape = new TableFile(0, file, partition, footer.schema(), footer.groupStarts(), null);
            List<Part> parts = paths.stream().map(path -> Part.of(path, shape)).toList();
            List<Field> columns = parts.stream()
                    .map(Part::column)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            for (TableFile.Slice slice : shape.slices(rows.intersect(shape.allRows()))) {
                RowRanges.Cursor cursor = slice.rows().cursor();
                try (ColumnReaders readers = new SliceScan(slice, source, footer).read(columns)) {
                    while (readers.hasNext()) {
                        Vector.Struct batch = readers.next();
                        List<IntFunction<@Nullable Object>> slots = parts.stream()
                                .map(part -> part.in(columns, batch))
                                .toList();
                        for (int slot = 0; slot < batch.size(); slot++, cursor.advance(1)) {
                            List<@Nullable Object> values = new ArrayList<>(slots.size());
                            for (IntFunction<@Nullable Object> part : slots) {
                                values.add(part.apply(slot));
                            }
                            sink.accept(cursor.row(), values);
                        }
                    }
                }
            }
            return true;
        });
    }

    private record Part(
            Field declared, Access access, @Nullable Vector constant) {
        static Part of(List<Field> path, TableFile file) {
            Reference reference = new Reference(path, Collections.nCopies(path.size(), null));
            return new Part(
                    reference.target(),
                    new Access(reference, file.schema(), OBJECTS.zone()),
                    file.partition().constant(reference.column(), file.schema()));
        }

        @Nullable
        Field column() {
            return constant != null || access.target() == null ? null : access.column();
        }

        IntFunction<@Nullable Object> in(List<Field> columns, Vector.Struct batch) {
            Field stored = access.target();
            if (constant != null || stored == null) {
                Object value = constant == null ? null : OBJECTS.get(constant, 0, declared, declared);
                return slot -> value;
            }
            Vector values = access.follow(batch.children().get(columns.indexOf(column())));
            return slot -> OBJECTS.get(values, slot, stored, declared);
        }
    }
}
