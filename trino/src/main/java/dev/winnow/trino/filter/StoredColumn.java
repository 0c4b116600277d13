package dev.winnow.trino.filter;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import dev.winnow.ColumnPath;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.Type.Kind;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarcharType;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.joda.time.DateTimeZone;

/** A stored field, and the type as which Trino reads it. It knows which stored values Trino shows as which. */
public record StoredColumn(Reader reader, ColumnPath path, Field stored, Type read) {
    private static final Map<Type, Integer> INTEGER_BITS = Map.of(TINYINT, 8, SMALLINT, 16, INTEGER, 32, BIGINT, 64);

    /** The elements, if this is a list both as stored and as read. */
    Optional<StoredColumn> elements() {
        return read instanceof ArrayType array && stored.type().kind() == Kind.LIST
                ? Optional.of(new StoredColumn(reader, path, stored.children().getFirst(), array.getElementType()))
                : Optional.empty();
    }

    /** Whether {@link #span} knows how the reader converts this field. It then also leaves nulls as they are. */
    public boolean isUnderstood() {
        int precision = stored.type().precision();
        boolean parquet = reader.format() == SplitFormat.PARQUET;
        boolean text = read instanceof VarcharType || read instanceof CharType;
        return switch (stored.type().kind()) {
            case BOOLEAN -> read.equals(BOOLEAN);
            case INTEGER -> INTEGER_BITS.getOrDefault(read, 0) >= precision;
            case DECIMAL ->
                read instanceof DecimalType decimal
                        && decimal.getScale() == stored.type().scale()
                        && decimal.getPrecision() >= precision;
            case FLOAT ->
                precision == Float.SIZE
                        ? read.equals(REAL) || read.equals(DOUBLE)
                        : precision == Double.SIZE && read.equals(DOUBLE);
            case STRING -> text || (parquet && read.equals(VARBINARY));
            // ORC's reader decodes bytes that it shows as text.
            case BINARY -> read.equals(VARBINARY) || (parquet ? text : read.equals(UuidType.UUID));
            case UUID -> read.equals(UuidType.UUID);
            // As any other type its padding would show.
            case CHAR -> read instanceof CharType;
            case DATE -> read.equals(DATE);
            case TIMESTAMP -> read instanceof TimestampType;
            case INSTANT -> parquet && (read instanceof TimestampType || isReadAsInstant());
            // Among them unsigned integers, which Trino reads as signed.
            default -> false;
        };
    }

    /** No zone can come in between, and a microsecond covers whatever the reader drops of a finer value. */
    private boolean isReadAsInstant() {
        return read instanceof TimestampWithTimeZoneType instant
                && instant.getPrecision() >= 6
                && DateTimeZone.UTC.equals(reader.parquetZone());
    }

    /** Trino orders CHAR as if it were padded, so that 'z' comes after 'z' and a tab. Writers disagree on the order of UUIDs. */
    boolean keepsOrder() {
        return !(read instanceof CharType || read instanceof UuidType);
    }

    /** The length to which the reader cuts this field's text, unless the file declares that none is longer. */
    public OptionalInt cutLength() {
        int length = switch (read) {
            case VarcharType varchar when !varchar.isUnbounded() -> varchar.getBoundedLength();
            case CharType character -> character.getLength();
            default -> -1;
        };
        int declared = stored.type().precision();
        return length < 0 || (declared > 0 && declared <= length) ? OptionalInt.empty() : OptionalInt.of(length);
    }

    /** The stored values that the reader of an {@linkplain #isUnderstood understood} field may show as this one. */
    Span span(Object value) {
        return switch (read) {
            case TimestampType type -> new Times(reader, stored.type()).ofTimestamp(value, type.getPrecision());
            case TimestampWithTimeZoneType type ->
                new Times(reader, stored.type()).ofInstant((LongTimestampWithTimeZone) value, type.getPrecision());
            case UuidType _
            when stored.type().kind() == Kind.UUID -> Span.exactly(UuidType.trinoUuidToJavaUuid((Slice) value));
            case DecimalType type ->
                Span.exactly(
                        value instanceof Int128 wide
                                ? new BigDecimal(wide.toBigInteger(), type.getScale())
                                : BigDecimal.valueOf((Long) value, type.getScale()));
            case Type _ when value instanceof Slice bytes -> ofBytes(bytes);
            case Type _ when read.equals(DATE) -> Times.ofDate((Long) value);
            case Type _
            when read.equals(REAL) -> Span.exactly((double) Float.intBitsToFloat(((Long) value).intValue()));
            // The core rounds a literal to the nearest float, which passes no other float, but may be one of them.
            case Type _
            when read.equals(DOUBLE) && stored.type().precision() == Float.SIZE -> Span.between(value, value);
            default -> Span.exactly(value);
        };
    }

    private Span ofBytes(Slice value) {
        OptionalInt cut = cutLength();
        // A CHAR that is stored as a plain string may have any padding, which the reader drops.
        boolean mayGoOn = read instanceof CharType
                ? cut.isPresent() || stored.type().kind() != Kind.CHAR
                : cut.isPresent() && SliceUtf8.countCodePoints(value) >= cut.getAsInt();
        byte[] bytes = value.getBytes();
        if (!mayGoOn) {
            return Span.exactly(bytes);
        }
        byte[] after = Codes.afterPrefix(bytes);
        // A limit on a CHAR loses a last space. A higher limit only keeps more rows.
        if (after != null && after[after.length - 1] == ' ') {
            after[after.length - 1]++;
        }
        return new Span(bytes, after, false, false);
    }
}
