package dev.winnow.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.ValueText;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values whose printed text is in a set of strings. It serves files whose type cannot answer a predicate itself. */
final class PrintedSet extends ValueSet {
    private final ValueSet strings;
    private final @Nullable ValueSet within;
    private final ZoneId zone;

    private PrintedSet(Type type, ValueSet strings, @Nullable ValueSet within, ZoneId zone) {
        super(type);
        this.strings = strings;
        this.within = within;
        this.zone = zone;
    }

    /** The values must also be within the last set, if there is one. A nested value is in no such set. */
    static ValueSet of(Type type, ValueSet strings, @Nullable ValueSet within, ZoneId zone) {
        return type.isNested() ? new PointSet(type, List.of(), false) : new PrintedSet(type, strings, within, zone);
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        Field field = Field.of("", type(), List.of());
        JavaValues values = new JavaValues(zone);
        Vector.Bytes printed = Vector.Bytes.allocate(vector.size(), vector.nulls());
        for (int i = 0; i < vector.size(); i++) {
            Object value = values.get(vector, i, field, field);
            if (value != null) {
                byte[] text = ValueText.of(value, zone).getBytes(UTF_8);
                printed.set(i, text, 0, text.length);
            }
        }
        strings.mark(printed, flags);
        if (within != null) {
            boolean[] isWithin = new boolean[vector.size()];
            within.mark(vector, isWithin);
            for (int i = 0; i < isWithin.length; i++) {
                flags[i] &= isWithin[i];
            }
        }
    }
}
