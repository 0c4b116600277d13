package dev.winnow.trino.iceberg;

import dev.winnow.spi.data.Field;
import dev.winnow.trino.filter.ColumnMatching;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/**
 * How the Iceberg connector's readers find a column: by its id, or in a file without ids by the name mapping. A file
 * that lacks the field says nothing of it, since it may have a default.
 *
 * @param supplied the ids of the columns whose value is the partition's, whatever the file holds
 */
record IcebergColumns(@Nullable NameMapping mapping, Set<Integer> supplied) implements ColumnMatching {
    /** The ids above this are the format's own. A file may hold such a column, and the reader then fills its gaps. */
    private static final int LAST_FIELD_ID = Integer.MAX_VALUE - 200;

    static boolean isStored(ColumnHandle column) {
        // Trino's own hidden columns have negative ids.
        return baseId(column) >= 0 && baseId(column) <= LAST_FIELD_ID;
    }

    static int baseId(ColumnHandle column) {
        return ((IcebergColumnHandle) column).getBaseColumnIdentity().getId();
    }

    @Override
    public Type typeOf(ColumnHandle column) {
        return ((IcebergColumnHandle) column).getType();
    }

    @Override
    public List<Field> find(Field schema, ColumnHandle column) {
        List<Integer> ids = new ArrayList<>(List.of(baseId(column)));
        ids.addAll(((IcebergColumnHandle) column).getPath());
        if (!isStored(column) || ids.stream().anyMatch(supplied::contains)) {
            return List.of();
        }
        boolean byId = hasIds(schema);
        List<Field> fields = new ArrayList<>();
        Field field = schema;
        for (int id : ids) {
            List<Field> matches = field.children().stream()
                    .filter(child -> byId ? child.fieldId() == id : isMapped(child, id))
                    .toList();
            // The readers of the two formats differ on whether a mapped name has a letter case.
            if (field.type().isRepeated() || matches.size() != 1 || !(byId || isLowerCase(matches.getFirst(), id))) {
                return List.of();
            }
            field = matches.getFirst();
            fields.add(field);
        }
        return fields;
    }

    private static boolean hasIds(Field parent) {
        return parent.children().stream().anyMatch(child -> child.fieldId() != Field.NO_ID || hasIds(child));
    }

    private Set<String> names(int id) {
        MappedField mapped = mapping == null ? null : mapping.find(id);
        return mapped == null ? Set.of() : mapped.names();
    }

    private boolean isMapped(Field stored, int id) {
        return names(id).stream().anyMatch(stored.storedName()::equalsIgnoreCase);
    }

    private boolean isLowerCase(Field stored, int id) {
        return names(id).contains(stored.storedName())
                && stored.storedName().equals(stored.storedName().toLowerCase(Locale.ENGLISH));
    }
}
