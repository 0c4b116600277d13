package dev.winnow.trino.filter;

import dev.winnow.spi.data.Field;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;
import java.util.List;

/** How a connector finds a table's columns in a file. */
public interface ColumnMatching {
    /** The stored fields from a column down to the one that is read. Empty if the values come from elsewhere, or may. */
    List<Field> find(Field schema, ColumnHandle column);

    Type typeOf(ColumnHandle column);
}
