package dev.winnow.trino.filter;

import dev.winnow.ColumnPath;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type.Kind;
import dev.winnow.spi.source.Trust;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveColumnProjectionInfo;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * How the Hive connector's reader of one format is set up for a query.
 *
 * @param byName whether it finds a top-level column by name, and not by position
 * @param parquetZone the zone whose wall clock it shows for Parquet's instants, or null if that may be any
 * @param trust which statistics it lets rule rows out
 */
public record Reader(
        HiveFormat format, boolean byName, @Nullable DateTimeZone parquetZone, Trust trust) {
    public static Reader of(HiveFormat format, ConnectorSession session, HiveConfig config) {
        boolean byName = format == HiveFormat.ORC
                ? HiveSessionProperties.isUseOrcColumnNames(session)
                : HiveSessionProperties.isUseParquetColumnNames(session);
        boolean ignoresStatistics =
                format == HiveFormat.PARQUET && HiveSessionProperties.isParquetIgnoreStatistics(session);
        return new Reader(
                format,
                byName,
                config.getParquetDateTimeZone(),
                ignoresStatistics ? Trust.CHECKED_ONLY : Trust.WRITERS);
    }

    /** The same reader on a node whose time zone is not known. */
    public Reader inAnyZone() {
        return new Reader(format, byName, null, trust);
    }

    /**
     * The stored field that is read for a column of the table, or for a field inside it.
     *
     * @param position the column's position in the table
     * @param names the column's name, and then those of its fields
     * @return empty if files of this schema lack it, or have two of that name
     */
    public Optional<StoredColumn> find(Field schema, int position, List<String> names, Type read) {
        List<String> stored = new ArrayList<>(names);
        if (!byName) {
            if (position >= schema.children().size()) {
                return Optional.empty();
            }
            stored.set(0, schema.children().get(position).name());
        }
        List<ColumnPath.Step> steps = new ArrayList<>();
        Field field = schema;
        for (String name : stored) {
            List<Field> matches = field.children().stream()
                    .filter(child -> lowerCase(child.storedName()).equals(lowerCase(name)))
                    .toList();
            if (field.type().kind() != Kind.STRUCT || matches.size() != 1) {
                return Optional.empty();
            }
            field = matches.getFirst();
            steps.add(new ColumnPath.Name(field.name()));
        }
        return Optional.of(new StoredColumn(this, new ColumnPath(steps), field, read));
    }

    /** The same for a column of a scan. */
    public Optional<StoredColumn> find(Field schema, HiveColumnHandle column) {
        List<String> names = new ArrayList<>(List.of(column.getBaseColumnName()));
        column.getHiveColumnProjectionInfo()
                .map(HiveColumnProjectionInfo::getDereferenceNames)
                .ifPresent(names::addAll);
        return find(schema, column.getBaseHiveColumnIndex(), names, column.getType());
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ENGLISH);
    }
}
