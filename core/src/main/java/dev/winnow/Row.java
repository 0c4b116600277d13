package dev.winnow;

import dev.winnow.spi.text.NamedList;
import dev.winnow.spi.text.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row. It stays valid after its {@link Rows} are closed.
 *
 * <p>Values are {@code Boolean}, {@code Long} (integers of any width), {@code BigDecimal} (also unsigned 64-bit
 * integers), {@code Float}, {@code Double}, {@code String}, {@code byte[]}, {@code UUID}, {@code LocalDate}, {@code
 * LocalTime}, {@code LocalDateTime} (timestamps without a zone), {@code Instant}, {@code List}, and {@code Map} (maps,
 * and structs by field name, both in stored order). A TIME that lies outside a day is a {@code Duration}.
 */
public record Row(List<Column> columns, List<@Nullable Object> values) {
    public @Nullable Object get(int position) {
        return values.get(position);
    }

    public @Nullable Object get(String column) {
        NamedList<Column> named = NamedList.of(columns, Column::name);
        int position = named.position(column);
        if (position < 0) {
            throw new UsageException(Names.unknown("column", column, named.names()));
        }
        return values.get(position);
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
