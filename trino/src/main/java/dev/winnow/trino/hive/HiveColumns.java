package dev.winnow.trino.hive;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type.Kind;
import dev.winnow.trino.filter.ColumnMatching;
import dev.winnow.trino.filter.SplitFormat;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveColumnProjectionInfo;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.HiveStorageFormat;
import io.trino.plugin.hive.parquet.ParquetPageSourceFactory;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How the Hive connector's readers find a column.
 *
 * @param byName whether they find a top-level column by name, and not by position
 */
record HiveColumns(boolean byName) implements ColumnMatching {
    static HiveColumns of(SplitFormat format, ConnectorSession session) {
        return new HiveColumns(
                format == SplitFormat.ORC
                        ? HiveSessionProperties.isUseOrcColumnNames(session)
                        : HiveSessionProperties.isUseParquetColumnNames(session));
    }

    /** The format that the connector reads for a table's or partition's SerDe. */
    static Optional<SplitFormat> format(String serde) {
        if (ParquetPageSourceFactory.isParquetSerde(serde)) {
            return Optional.of(SplitFormat.PARQUET);
        }
        return HiveStorageFormat.ORC.getSerde().equals(serde) ? Optional.of(SplitFormat.ORC) : Optional.empty();
    }

    static boolean isStored(ColumnHandle column) {
        return ((HiveColumnHandle) column).getColumnType() == HiveColumnHandle.ColumnType.REGULAR;
    }

    @Override
    public Type typeOf(ColumnHandle column) {
        return ((HiveColumnHandle) column).getType();
    }

    @Override
    public List<Field> find(Field schema, ColumnHandle handle) {
        HiveColumnHandle column = (HiveColumnHandle) handle;
        List<String> names = new ArrayList<>(List.of(column.getBaseColumnName()));
        column.getHiveColumnProjectionInfo()
                .map(HiveColumnProjectionInfo::getDereferenceNames)
                .ifPresent(names::addAll);
        return find(schema, column.getBaseHiveColumnIndex(), names);
    }

    /**
     * The stored fields down to a column of the table, or to a field inside it.
     *
     * @param position the column's position in the table
     * @param names the column's name, and then those of its fields
     * @return empty if files of this schema lack it, or have two of that name
     */
    List<Field> find(Field schema, int position, List<String> names) {
        List<String> stored = new ArrayList<>(names);
        if (!byName) {
            if (position >= schema.children().size()) {
                return List.of();
            }
            stored.set(0, schema.children().get(position).name());
        }
        List<Field> fields = new ArrayList<>();
        Field field = schema;
        for (String name : stored) {
            List<Field> matches = field.children().stream()
                    .filter(child -> lowerCase(child.storedName()).equals(lowerCase(name)))
                    .toList();
            if (field.type().kind() != Kind.STRUCT || matches.size() != 1) {
                return List.of();
            }
            field = matches.getFirst();
            fields.add(field);
        }
        return fields;
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ENGLISH);
    }
}
