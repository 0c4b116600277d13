package dev.winnow.build;

import static java.util.Objects.requireNonNull;

import dev.winnow.data.Bounds;
import dev.winnow.format.ColumnReaders;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Access;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Source;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.List;

/**
 * What decoding some rows of one row group has shown of a primitive field.
 *
 * @param leaf the field's ordinal
 * @param claimsHold whether the file's own statistics, of the group and of its pages, allow for those values
 */
public record Measurement(int leaf, int group, RowRanges rows, Bounds bounds, boolean claimsHold)
        implements Serializable {
    /** Decodes a slice only to measure one field. */
    static Measurement take(Reference leaf, TableFile.Slice slice, Source source, DataFile footer) throws IOException {
        Access access = new Access(leaf, slice.file().schema(), ZoneOffset.UTC);
        Gauge gauge = new Gauge(leaf.target(), slice, source, footer);
        List<Field> columns = List.of(requireNonNull(access.column()));
        try (ColumnReaders readers = new ColumnReaders(source, footer, slice.group(), columns, slice.rows())) {
            while (readers.hasNext()) {
                gauge.add(access.follow(readers.next().children().get(0)));
            }
        }
        return gauge.finish();
    }
}
