package dev.winnow.build;

import dev.winnow.data.Bounds;
import dev.winnow.data.Extremes;
import dev.winnow.format.ColumnReaders;
import dev.winnow.index.IndexFile;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.text.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** Checks that every stored value lies within its zone map, which also finds writers whose statistics are wrong. */
record BoundsCheck(Manifest manifest, Job job) {
    List<String> check(Map<FileIdentity, ZoneMapSegment.Entry> zoneMaps) {
        List<TableFile.Slice> slices = manifest.files().stream()
                .filter(file -> {
                    ZoneMapSegment.Entry entry = zoneMaps.get(file.identity());
                    return entry != null && entry.segment().isCurrent(); // Queries use no other's bounds.
                })
                .flatMap(file -> file.slices(file.allRows()).stream())
                .toList();
        job.begin("Checking zone maps", slices.size());
        return Verifier.problemsIn(
                slices,
                slice -> check(
                        slice, Objects.requireNonNull(zoneMaps.get(slice.file().identity()))));
    }

    private Optional<String> check(TableFile.Slice slice, ZoneMapSegment.Entry entry) {
        job.advance(1);
        Map<Field, Bounds> bounds = new HashMap<>();
        try (IndexFile.Reader reader = entry.segment().file().reader(new LongAdder())) {
            entry.schema()
                    .leaves()
                    .forEach(leaf -> bounds.put(leaf, entry.bounds(reader, leaf).get(slice.group())));
        }
        return manifest.data().read(slice.file(), (source, footer) -> {
            for (Field column : entry.schema().children()) {
                try (ColumnReaders reader =
                        new ColumnReaders(source, footer, slice.group(), List.of(column), slice.rows())) {
                    while (reader.hasNext()) {
                        if (!holds(column, reader.next().children().get(0), bounds)) {
                            return Optional.of(problem(slice.file(), column));
                        }
                    }
                }
            }
            return Optional.empty();
        });
    }

    private String problem(TableFile file, Field column) {
        return "A value of " + Names.quote(column.name()) + " in "
                + manifest.locate(file)
                + " is outside its zone map, so the file's own statistics may be wrong. Index that column, or"
                + " rebuild its index if it has one. Queries then ignore those statistics.";
    }

    private static boolean holds(Field field, Vector vector, Map<Field, Bounds> bounds) {
        if (!field.type().isNested()) {
            Extremes values = new Extremes(field.type());
            values.add(vector, 0, vector.size());
            return bounds.getOrDefault(field, Bounds.UNKNOWN).allows(values.exact());
        }
        List<Vector> children = vector.children();
        for (int i = 0; i < children.size(); i++) {
            if (!holds(field.children().get(i), children.get(i), bounds)) {
                return false;
            }
        }
        return true;
    }
}
