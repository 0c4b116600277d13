package dev.winnow.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.WinnowException;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.JavaValues;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Type.Kind;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a file's vectors into the table's types. Which values convert, and to what, is up to {@link JavaValues}. */
public record Casts(JavaValues objects) {
    /** Fails if the table's type cannot hold a value exactly. */
    public Vector cast(Vector vector, Field stored, Field table) {
        Type from = stored.type();
        Type to = table.type();
        if (to.isNested() && from.kind() == to.kind()) {
            List<Vector> children = new ArrayList<>();
            for (Field field : table.children()) {
                Field child = stored.childFor(field);
                children.add(
                        child == null
                                ? Vectors.nulls(field, vector.size())
                                : cast(vector.children().get(stored.children().indexOf(child)), child, field));
            }
            return vector instanceof Vector.Repeated repeated
                    ? new Vector.Repeated(vector.size(), vector.nulls(), repeated.offsets(), children)
                    : new Vector.Struct(vector.size(), vector.nulls(), children);
        }
        if (from.kind() == Kind.NULL) {
            return Vectors.nulls(table, vector.size());
        }
        if (from.hasCodesOf(to) || (from.isText() && to.isText())) {
            return vector;
        }
        List<@Nullable Object> values = new ArrayList<>(vector.size());
        for (int slot = 0; slot < vector.size(); slot++) {
            values.add(objects.get(vector, slot, stored, table));
        }
        return of(values, table);
    }

    /** A vector of scalars as rows hold them, or of nulls of any type. */
    public Vector of(List<@Nullable Object> values, Field field) {
        Vector vector = Vectors.nulls(field, values.size());
        for (int slot = 0; slot < values.size(); slot++) {
            Object value = values.get(slot);
            if (value == null) {
                continue;
            }
            byte[] code = code(value, field.type());
            if (code == null) {
                throw new WinnowException("The files disagree on the type of " + Names.quote(field.name()) + ", and "
                        + field.sqlType() + " cannot hold the value "
                        + Names.excerpt(ValueText.of(value, objects.zone()))
                        + ". Leave the column out, or ask for unsorted rows as text.");
            }
            Objects.requireNonNull(vector.nulls())[slot] = false;
            if (vector instanceof Vector.Longs longs) {
                longs.values()[slot] = Codes.toLong(code);
            } else {
                ((Vector.Bytes) vector).set(slot, code, 0, code.length);
            }
        }
        return vector;
    }

    /** The value as a vector of the type holds it, a long as its bytes; null if it has no such form. */
    private byte @Nullable [] code(Object value, Type type) {
        if (type.isText()) {
            return ValueText.of(value, objects.zone()).getBytes(UTF_8);
        }
        if (type.kind() == Kind.FLOAT) {
            return value instanceof Double number ? Codes.ofLong(Double.doubleToRawLongBits(number)) : null;
        }
        BigDecimal number = number(value, type);
        if (number == null || number.stripTrailingZeros().scale() > type.scale()) {
            return null;
        }
        BigInteger units = number.movePointRight(type.scale()).toBigInteger();
        return Codes.fits(units, type.width()) ? Codes.ofNumber(units, type.width()) : null;
    }

    /** The number itself, or the days or seconds since the type's zero; null for a value of another kind. */
    private static @Nullable BigDecimal number(Object value, Type type) {
        Kind kind = type.kind();
        if (type.isExactNumber() && (value instanceof Long || value instanceof BigDecimal)) {
            return value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value;
        } else if (kind == Kind.DATE && value instanceof LocalDate date) {
            return BigDecimal.valueOf(date.toEpochDay());
        } else if (kind == Kind.TIME && value instanceof LocalTime time) {
            return seconds(0, time.toNanoOfDay());
        } else if (kind == Kind.TIME && value instanceof Duration time) {
            return seconds(time.toSeconds(), time.toNanosPart());
        } else if (kind == Kind.TIMESTAMP && value instanceof LocalDateTime time) {
            Instant asStored = time.toInstant(ZoneOffset.UTC);
            return seconds(asStored.getEpochSecond(), asStored.getNano());
        } else if (kind == Kind.INSTANT && value instanceof Instant time) {
            return seconds(time.getEpochSecond(), time.getNano());
        }
        return null;
    }

    /** A time as an exact number of seconds. */
    public static BigDecimal seconds(long seconds, long nanos) {
        return BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(nanos, 9));
    }
}
