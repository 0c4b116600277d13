package dev.winnow.trino.filter;

import dev.winnow.ColumnPath;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.Trust;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * How a connector's reader is set up for some splits of a query.
 *
 * @param parquetZone the zone whose wall clock it shows for Parquet's instants, or null if that may be any
 * @param ignoresStatistics whether the session has told it not to believe the files' own
 */
public record Reader(
        SplitFormat format,
        ColumnMatching columns,
        @Nullable DateTimeZone parquetZone,
        boolean ignoresStatistics) {
    /** The same reader on a node whose time zone is not known. */
    public Reader inAnyZone() {
        return new Reader(format, columns, null, ignoresStatistics);
    }

    public Trust trust() {
        return ignoresStatistics ? Trust.CHECKED_ONLY : Trust.WRITERS;
    }

    /** The stored field that is read for a column of a scan, if files of this schema are sure to have one. */
    public Optional<StoredColumn> find(Field schema, ColumnHandle column) {
        return at(columns.find(schema, column), columns.typeOf(column));
    }

    /** The last of the fields that lead down from a file's column, if there are any. */
    public Optional<StoredColumn> at(List<Field> fields, Type read) {
        List<ColumnPath.Step> steps = fields.stream()
                .<ColumnPath.Step>map(field -> new ColumnPath.Name(field.name()))
                .toList();
        return fields.isEmpty()
                ? Optional.empty()
                : Optional.of(new StoredColumn(this, new ColumnPath(steps), fields.getLast(), read));
    }
}
