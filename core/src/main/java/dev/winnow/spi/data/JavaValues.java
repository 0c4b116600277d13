package dev.winnow.spi.data;

import dev.winnow.spi.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns vectors into the objects that rows hold, in the table's types rather than each file's. A value that the table's
 * type would change keeps its own, so that every value finds its row again.
 */
public record JavaValues(ZoneId zone) {

    /**
     * Converts one slot.
     *
     * @param stored the field as the vector holds it
     * @param table the same field in the table's schema
     */
    public @Nullable Object get(Vector vector, int slot, Field stored, Field table) {
        if (vector.isNull(slot) || stored.type().kind() == Type.Kind.NULL) {
            return null;
        }
        if (vector instanceof Vector.Longs longs) {
            return widen(ofLong(stored.type(), longs.values()[slot]), stored.type(), table.type());
        }
        if (vector instanceof Vector.Bytes bytes) {
            return widen(ofBytes(stored.type(), bytes, slot), stored.type(), table.type());
        }
        Field shape = table.type().kind() == stored.type().kind() ? table : stored;
        return vector instanceof Vector.Struct struct
                ? ofStruct(struct, slot, stored, shape)
                : ofRepeated((Vector.Repeated) vector, slot, stored, shape);
    }

    private Object ofStruct(Vector.Struct struct, int slot, Field stored, Field table) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Field field : table.children()) {
            Field child = stored.childFor(field);
            Vector values = child == null
                    ? null
                    : struct.children().get(stored.children().indexOf(child));
            fields.put(field.name(), child == null || values == null ? null : get(values, slot, child, field));
        }
        return fields;
    }

    private Object ofRepeated(Vector.Repeated repeated, int slot, Field stored, Field table) {
        int from = repeated.offsets()[slot];
        int to = repeated.offsets()[slot + 1];
        if (stored.type().kind() == Type.Kind.LIST) {
            List<@Nullable Object> list = new ArrayList<>(to - from);
            for (int entry = from; entry < to; entry++) {
                list.add(part(repeated, 0, entry, stored, table));
            }
            return list;
        }
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int entry = from; entry < to; entry++) {
            Object key = part(repeated, 0, entry, stored, table);
            // Of repeated keys the first counts, as it does for a subscript.
            if (!map.containsKey(key)) {
                map.put(key, part(repeated, 1, entry, stored, table));
            }
        }
        return map;
    }

    private @Nullable Object part(Vector.Repeated repeated, int child, int entry, Field stored, Field table) {
        return get(
                repeated.children().get(child),
                entry,
                stored.children().get(child),
                table.children().get(child));
    }

    private static Object ofLong(Type type, long value) {
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case DECIMAL -> BigDecimal.valueOf(value, type.scale());
            case FLOAT ->
                type.precision() == 64
                        ? (Object) Double.longBitsToDouble(value)
                        : (Object) (float) Double.longBitsToDouble(value);
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> {
                // Some writers store durations, or 24:00:00, as times.
                Duration time = duration(type, value);
                yield time.isNegative() || time.toDays() > 0 ? time : LocalTime.ofNanoOfDay(time.toNanos());
            }
            case TIMESTAMP, INSTANT -> timestamp(type, Instant.EPOCH.plus(duration(type, value)));
            default -> value;
        };
    }

    private static Duration duration(Type type, long units) {
        long perSecond = Codes.powerOfTen(type.scale());
        long nanos = Math.floorMod(units, perSecond) * Codes.powerOfTen(9 - type.scale());
        return Duration.ofSeconds(Math.floorDiv(units, perSecond), nanos);
    }

    private static Object ofBytes(Type type, Vector.Bytes bytes, int slot) {
        byte[] buffer = bytes.buffers()[slot];
        int start = bytes.starts()[slot];
        return switch (type.kind()) {
            case STRING, CHAR -> ValueText.ofString(buffer, start, bytes.lengths()[slot]);
            case BINARY -> bytes.copy(slot);
            case UUID ->
                new UUID(
                        ByteBuffer.wrap(buffer).getLong(start),
                        ByteBuffer.wrap(buffer).getLong(start + Long.BYTES));
            case TIMESTAMP, INSTANT -> {
                BigInteger[] parts = Codes.toNumber(buffer, start, type.width())
                        .divideAndRemainder(BigInteger.valueOf(1_000_000_000));
                yield timestamp(type, Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue()));
            }
            default -> new BigDecimal(Codes.toNumber(buffer, start, type.width()), type.scale());
        };
    }

    private static Object timestamp(Type type, Instant instant) {
        return type.kind() == Type.Kind.INSTANT ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    private Object widen(Object value, Type stored, Type table) {
        if (stored.equals(table)) {
            return value;
        }
        if (value instanceof Number number) {
            if (table.kind() == Type.Kind.FLOAT && table.precision() == 64) {
                return stored.kind() == Type.Kind.FLOAT || printsTheSameAsDouble(number)
                        ? (Object) number.doubleValue()
                        : number;
            }
            if (table.kind() == Type.Kind.DECIMAL || (table.kind() == Type.Kind.UNSIGNED && !table.hasLongCodes())) {
                BigDecimal decimal =
                        number instanceof BigDecimal exact ? exact : BigDecimal.valueOf(number.longValue());
                return decimal.setScale(table.scale());
            }
        }
        if (value instanceof byte[] bytes && table.kind() == Type.Kind.STRING) {
            return ValueText.ofString(bytes, 0, bytes.length);
        }
        Object local = value instanceof LocalDate date && table.isTimestamp() ? date.atStartOfDay() : value;
        if (local instanceof LocalDateTime time && table.kind() == Type.Kind.INSTANT) {
            // A time that the clocks skip is no instant.
            ZonedDateTime zoned = time.atZone(zone);
            return zoned.toLocalDateTime().equals(time) ? zoned.toInstant() : time;
        }
        return local;
    }

    private static boolean printsTheSameAsDouble(Number exact) {
        if (exact instanceof Long whole && whole == whole.intValue()) {
            return true;
        }
        double rounded = exact.doubleValue();
        return Double.isFinite(rounded) && BigDecimal.valueOf(rounded).compareTo(new BigDecimal(exact.toString())) == 0;
    }
}
