package dev.winnow.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.UsageException;
import dev.winnow.data.Casts;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import dev.winnow.spi.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Places literals among the codes of a stored type. Nothing is rounded to fit: 1.5 lies between two integers.
 *
 * @param column the column's name, for messages
 * @param tableType the column's type in the table, which may be wider than a file's
 * @param storedTypes the types that the table stores the column in. A literal must suit one of them
 * @param printed whether a string may also be bytes as they are printed. An engine's strings are only strings
 */
record Literals(String column, Type tableType, Collection<Type> storedTypes, ZoneId zone, boolean printed) {
    static final byte[] BELOW_ALL = {};

    /**
     * Where a literal lies.
     *
     * @param ceiling the least code that is not below it; null if it is above all
     * @param exact whether it equals that code
     */
    record Position(byte @Nullable [] ceiling, boolean exact) {
        /** The least code that is above the literal. */
        byte @Nullable [] above() {
            return exact && ceiling != null ? Codes.after(ceiling) : ceiling;
        }
    }

    /** Adds the codes of the stored values that equal a literal. There are none if the type cannot hold it. */
    void addCodes(Type type, Object literal, List<byte[]> codes) {
        Position position = find(type, literal);
        if (position == null) {
            requireSuitsSomeType(type, literal);
            position = type.isTextOrBinary() ? locate(type, ValueText.of(literal, zone)) : null;
        }
        if (position != null && position.exact && position.ceiling != null) {
            codes.add(position.ceiling);
        }
        byte[] bytes = printed && type.isTextOrBinary() && literal instanceof String text ? printedBytes(text) : null;
        if (bytes != null) {
            codes.add(bytes);
        }
    }

    /** The bytes that some format prints as this text in this column, if they are not the text's own. */
    private byte @Nullable [] printedBytes(String text) {
        byte[] bytes = Spellings.bytes(text);
        if (tableType.isText()) {
            return bytes != null && ValueText.ofString(bytes, 0, bytes.length).equals(text) ? bytes : null;
        }
        return bytes != null || text.isEmpty()
                ? bytes
                : Spellings.hex(text.startsWith("0x") ? text.substring(2) : text);
    }

    boolean suits(Type type, Object literal) {
        return find(type, literal) != null;
    }

    /** For a literal that does not suit this type: it is an error unless other files store a type that it suits. */
    void requireSuitsSomeType(Type type, Object literal) {
        for (Type other : storedTypes) {
            if (suits(other, literal)) {
                return;
            }
        }
        throw misfit(type, literal);
    }

    Position locate(Type type, Object literal) {
        Position position = find(type, literal);
        if (position == null) {
            throw misfit(type, literal);
        }
        return position;
    }

    /** Null if the literal does not suit the type. */
    @Nullable
    Position find(Type type, Object literal) {
        return switch (type.kind()) {
            case INTEGER, UNSIGNED, DECIMAL -> ofExactNumber(type, literal);
            case FLOAT -> ofFloat(type, literal);
            case STRING, CHAR, BINARY -> ofBytes(type, literal);
            case BOOLEAN -> ofBoolean(type, literal);
            case UUID -> ofUuid(literal);
            case TIME -> ofTime(type, literal);
            case DATE, TIMESTAMP, INSTANT -> ofTimestamp(type, literal);
            case NULL -> new Position(null, false);
            case STRUCT, LIST, MAP -> null;
        };
    }

    UsageException misfit(Type type, Object literal) {
        return new UsageException("Cannot compare " + column + ", which is " + type
                + (type.kind() == tableType.kind() ? "" : " in some files") + ", with " + spell(literal) + ". "
                + remedy(type));
    }

    private static @Nullable Position ofExactNumber(Type type, Object literal) {
        if (type.hasLongCodes() && type.scale() == 0) {
            Object whole = literal instanceof String text ? Spellings.plainLong(text) : literal;
            if (whole instanceof Long || whole instanceof Integer) {
                return new Position(Codes.ofLong(((Number) whole).longValue()), true);
            }
        }
        Number number = number(literal);
        if (number == null || number instanceof BigDecimal) {
            return number == null ? null : ofUnits(type, (BigDecimal) number);
        }
        return new Position(number.doubleValue() < 0 ? BELOW_ALL : null, false);
    }

    private @Nullable Position ofFloat(Type type, Object literal) {
        Number number = literal instanceof Double || literal instanceof Float ? (Number) literal : number(literal);
        if (number == null) {
            return null;
        }
        // A FLOAT column prints 0.1 for the float nearest to it, so that is the value that 0.1 must find.
        boolean narrow = type.precision() < 64 && !(tableType.kind() == Type.Kind.FLOAT && tableType.precision() == 64);
        double value = narrow && Float.isFinite(number.floatValue()) ? number.floatValue() : number.doubleValue();
        return new Position(Codes.ofLong(Codes.ofDouble(value)), true);
    }

    /** A {@code BigDecimal}, or a {@code Double} that is not finite. */
    private static @Nullable Number number(Object literal) {
        if (!(literal instanceof Number || literal instanceof String)) {
            return null;
        }
        String text = literal.toString();
        BigDecimal number = Spellings.number(text);
        return number != null ? number : Spellings.nonFinite(text);
    }

    private static @Nullable Position ofBytes(Type type, Object literal) {
        byte[] bytes;
        if (literal instanceof byte[] given) {
            bytes = given;
        } else if (literal instanceof String || literal instanceof UUID) {
            bytes = literal.toString().getBytes(UTF_8);
        } else {
            return null;
        }
        boolean padded = type.kind() == Type.Kind.CHAR;
        return new Position(padded ? Arrays.copyOf(bytes, Codes.unpadded(bytes, 0, bytes.length)) : bytes, true);
    }

    private static @Nullable Position ofBoolean(Type type, Object literal) {
        return Spellings.bool(literal.toString())
                .map(value -> ofUnits(type, value ? BigDecimal.ONE : BigDecimal.ZERO))
                .orElse(null);
    }

    private static @Nullable Position ofUuid(Object literal) {
        if (literal instanceof byte[] bytes) {
            return new Position(bytes, true);
        }
        UUID uuid = Spellings.uuid(literal.toString());
        if (uuid == null) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.allocate(16).putLong(uuid.getMostSignificantBits());
        return new Position(bytes.putLong(uuid.getLeastSignificantBits()).array(), true);
    }

    private static @Nullable Position ofTime(Type type, Object literal) {
        Object value = literal instanceof String text ? Spellings.duration(text) : literal;
        if (value instanceof LocalTime time) {
            value = Duration.ofNanos(time.toNanoOfDay());
        }
        return value instanceof Duration time ? ofUnits(type, Casts.seconds(time.getSeconds(), time.getNano())) : null;
    }

    private @Nullable Position ofTimestamp(Type type, Object literal) {
        Object value = literal instanceof String text ? Spellings.timestamp(text) : literal;
        if (value instanceof LocalDate date) {
            value = date.atStartOfDay();
        } else if (value instanceof OffsetDateTime time) {
            value = time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            value = time.toInstant();
        }
        boolean instants = type.kind() == Type.Kind.INSTANT;
        Instant stored;
        if (value instanceof Instant instant) {
            stored = instants
                    ? instant
                    : instant.plusSeconds(zone.getRules().getOffset(instant).getTotalSeconds());
        } else if (value instanceof LocalDateTime local) {
            stored = local.atZone(instants ? zone : ZoneOffset.UTC).toInstant();
        } else {
            return null;
        }
        BigDecimal seconds = Casts.seconds(stored.getEpochSecond(), stored.getNano());
        // Twenty places tell one nanosecond from midnight.
        boolean days = type.kind() == Type.Kind.DATE;
        return ofUnits(type, days ? seconds.divide(BigDecimal.valueOf(86_400), 20, RoundingMode.HALF_UP) : seconds);
    }

    private static Position ofUnits(Type type, BigDecimal value) {
        BigDecimal ceiling = value.setScale(type.scale(), RoundingMode.CEILING);
        BigInteger code = ceiling.unscaledValue();
        if (!Codes.fits(code, type.width())) {
            return new Position(code.signum() < 0 ? BELOW_ALL : null, false);
        }
        return new Position(Codes.ofNumber(code, type.width()), ceiling.compareTo(value) == 0);
    }

    private static String spell(Object literal) {
        if (literal instanceof byte[] bytes) {
            return "X'" + Names.excerpt(HexFormat.of().formatHex(bytes)) + "'";
        }
        String text = Names.excerpt(literal.toString());
        return literal instanceof String ? "'" + text + "'" : text;
    }

    private static String remedy(Type type) {
        return switch (type.kind()) {
            case STRING, CHAR -> "Put the value in single quotes.";
            case BINARY -> "Write bytes like X'0A', or text in single quotes.";
            case BOOLEAN -> "Use TRUE or FALSE.";
            case UUID -> "Write a UUID as 32 hexadecimal digits in single quotes.";
            case DATE -> "Write a date like '2024-11-15'.";
            case TIME -> "Write a time like '10:30:00'.";
            case TIMESTAMP, INSTANT -> "Write a timestamp like '2024-11-15 10:30:00'.";
            case STRUCT -> "Name one of its fields after a dot.";
            case LIST -> "Use array_contains(list, value).";
            case MAP -> "Use map['key'] or map_contains_key(map, key).";
            default -> "Use a number such as 1234.5, without separators.";
        };
    }
}
