package dev.winnow.scan;

import dev.winnow.Column;
import dev.winnow.Row;
import dev.winnow.data.Casts;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows of a result, column by column. It stays valid after its scan is closed. */
public record Batch(int size, List<Values> columns) {

    /** One column's values. They are converted from their file's type only when they are asked for. */
    public record Values(Vector stored, Field storedAs, Field field, JavaValues objects) {
        /** A value as a {@link Row} holds it. */
        public @Nullable Object get(int slot) {
            return objects.get(stored, slot, storedAs, field);
        }

        /** The values in the table's type. Fails if that would change one of them. */
        public Vector vector() {
            return new Casts(objects).cast(stored, storedAs, field);
        }
    }

    /** The first rows. */
    Batch head(int count) {
        return new Batch(
                count,
                columns.stream()
                        .map(each -> new Values(each.stored.slice(0, count), each.storedAs, each.field, each.objects))
                        .toList());
    }

    public List<Row> rows(List<Column> names) {
        List<Row> rows = new ArrayList<>(size);
        for (int slot = 0; slot < size; slot++) {
            @Nullable Object[] values = new Object[columns.size()];
            for (int column = 0; column < values.length; column++) {
                values[column] = columns.get(column).get(slot);
            }
            rows.add(new Row(names, Arrays.asList(values)));
        }
        return rows;
    }
}
