package dev.winnow.scan;

import dev.winnow.data.RowRanges;
import dev.winnow.format.ColumnReaders;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Condition;
import dev.winnow.storage.Source;
import java.io.IOException;
import java.util.List;

/** The first half of a scan, for an engine that decodes the other columns itself. */
public final class ExactRows {
    private ExactRows() {}

    /** The rows of a slice for which the condition is true. */
    public static RowRanges of(Condition condition, TableFile.Slice slice, Source source, DataFile footer)
            throws IOException {
        RowFilter filter = new RowFilter(condition, slice.file());
        try (ColumnReaders readers = new ColumnReaders(source, footer, slice.group(), filter.columns(), slice.rows())) {
            return new Matches(filter, List.of(), 0).find(filter, slice.rows(), readers, () -> false);
        }
    }
}
