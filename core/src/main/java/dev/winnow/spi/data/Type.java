package dev.winnow.spi.data;

import java.io.Serializable;

/**
 * A column's logical type, and how its values are coded in a {@link Vector}.
 *
 * <p>Every primitive value has a <em>code</em> that sorts as the value does, so that predicates, bounds and vectors
 * need only two kinds of comparison: signed longs, and unsigned bytes. See {@link Codes}.
 *
 * @param precision the bits of an integer or float, the digits of a decimal, or the length of a CHAR or VARCHAR
 * @param scale the digits after the point of a decimal, or of the seconds of a time or timestamp
 * @param width the bytes of a code: 8 for a long, more for a wide number, and 0 for a string of any length
 */
public record Type(Kind kind, int precision, int scale, int width) implements Serializable {
    /** Stored in index files by name. */
    public enum Kind {
        BOOLEAN,
        INTEGER,
        UNSIGNED,
        DECIMAL,
        FLOAT,
        STRING,
        /** Coded without its padding. */
        CHAR,
        BINARY,
        UUID,
        /** Days since 1970, in the proleptic Gregorian calendar. */
        DATE,
        TIME,
        /** A wall-clock time, coded as if it were in UTC. */
        TIMESTAMP,
        INSTANT,
        /** A column that a writer gave no type because it had only nulls. */
        NULL,
        STRUCT,
        LIST,
        MAP
    }

    public static final Type BOOLEAN = new Type(Kind.BOOLEAN, 0, 0, 8);
    public static final Type STRING = new Type(Kind.STRING, 0, 0, 0);

    /** Parquet's VARIANT, which the reader turns into the text of its JSON. The scale only marks it. */
    public static final Type VARIANT = new Type(Kind.STRING, 0, 1, 0);

    public static final Type BINARY = new Type(Kind.BINARY, 0, 0, 0);
    public static final Type UUID = new Type(Kind.UUID, 0, 0, 0);
    public static final Type DATE = new Type(Kind.DATE, 0, 0, 8);
    public static final Type NULL = new Type(Kind.NULL, 0, 0, 8);
    public static final Type STRUCT = new Type(Kind.STRUCT, 0, 0, 0);
    public static final Type LIST = new Type(Kind.LIST, 0, 0, 0);
    public static final Type MAP = new Type(Kind.MAP, 0, 0, 0);

    public static Type integer(int bits) {
        return new Type(Kind.INTEGER, bits, 0, 8);
    }

    public static Type unsigned(int bits) {
        return new Type(Kind.UNSIGNED, bits, 0, bits == 64 ? 16 : 8);
    }

    public static Type floating(int bits) {
        return new Type(Kind.FLOAT, bits, 0, 8);
    }

    public static Type decimal(int precision, int scale) {
        // A decimal digit takes less than 10/3 bits, and the sign one.
        int bytes = precision <= Codes.LONG_DIGITS ? 8 : precision <= 38 ? 16 : (precision * 10 / 3 + 2 + 63) / 64 * 8;
        return new Type(Kind.DECIMAL, precision, scale, bytes);
    }

    public static Type character(int length) {
        return new Type(Kind.CHAR, length, 0, 0);
    }

    public static Type varchar(int length) {
        return new Type(Kind.STRING, length, 0, 0);
    }

    public static Type time(int scale) {
        return new Type(Kind.TIME, 0, scale, 8);
    }

    public static Type timestamp(boolean instant, int scale) {
        return new Type(instant ? Kind.INSTANT : Kind.TIMESTAMP, 0, scale, 8);
    }

    /** Nanoseconds in 128 bits, for INT96 and ORC, whose range a long cannot hold. */
    public static Type wideTimestamp(boolean instant) {
        return new Type(instant ? Kind.INSTANT : Kind.TIMESTAMP, 0, 9, 16);
    }

    public boolean hasLongCodes() {
        return width == Long.BYTES;
    }

    /** Whether a code of this type stands for the same value in the other. */
    public boolean hasCodesOf(Type other) {
        return kind == other.kind && scale == other.scale && width == other.width;
    }

    public boolean isNested() {
        return kind == Kind.STRUCT || isRepeated();
    }

    public boolean isRepeated() {
        return kind == Kind.LIST || kind == Kind.MAP;
    }

    public boolean isExactNumber() {
        return kind == Kind.INTEGER || kind == Kind.UNSIGNED || kind == Kind.DECIMAL;
    }

    public boolean isText() {
        return kind == Kind.STRING || kind == Kind.CHAR;
    }

    public boolean isTextOrBinary() {
        return isText() || kind == Kind.BINARY;
    }

    public boolean isTimestamp() {
        return kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    /** Whether values have fractions of a second. */
    public boolean isTimeOrTimestamp() {
        return kind == Kind.TIME || isTimestamp();
    }

    // Written out, because linking a record's own equals costs a new JVM 30 ms.
    @Override
    public boolean equals(Object other) {
        return other instanceof Type that
                && kind == that.kind
                && precision == that.precision
                && scale == that.scale
                && width == that.width;
    }

    @Override
    public int hashCode() {
        return ((kind.hashCode() * 31 + precision) * 31 + scale) * 31 + width;
    }

    /** The type as SQL spells it. */
    @Override
    public String toString() {
        return switch (kind) {
            case INTEGER -> integerName();
            case UNSIGNED -> "U" + integerName();
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case FLOAT -> precision == 16 ? "FLOAT16" : precision == 32 ? "FLOAT" : "DOUBLE";
            case CHAR -> "CHAR(" + precision + ")";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case LIST -> "ARRAY";
            case STRING -> equals(VARIANT) ? "VARIANT" : "STRING";
            default -> kind.name();
        };
    }

    private String integerName() {
        return precision <= 8 ? "TINYINT" : precision <= 16 ? "SMALLINT" : precision <= 32 ? "INT" : "BIGINT";
    }
}
