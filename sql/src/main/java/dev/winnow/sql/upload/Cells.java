package dev.winnow.sql.upload;

import dev.winnow.UsageException;
import dev.winnow.spi.text.Names;
import dev.winnow.spi.text.Spellings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/**
 * Checks the text of one column's values. Spark's casts alone would round 1.234 to two places, and take 2024 for a date.
 *
 * @param hint how such a value is written
 * @param reader gives text that Spark casts to exactly the value, or null if there is no such value
 */
record Cells(StructField column, String hint, Function<String, @Nullable String> reader) {
    private static final String NUMBER_HINT =
            "Write numbers as -1234.5, without separators or units, and within the type's digits.";

    static Cells of(StructField column) {
        DataType type = column.dataType();
        if (type instanceof CharType padded) {
            return text(column, padded.length());
        }
        if (type instanceof VarcharType limited) {
            return text(column, limited.length());
        }
        if (type instanceof DecimalType decimal) {
            return new Cells(column, NUMBER_HINT, text -> decimal(text, decimal));
        }
        return switch (type instanceof StringType ? "string" : type.typeName()) {
            case "string", "binary" -> new Cells(column, "", text -> text);
            case "byte", "short", "integer", "long" ->
                new Cells(
                        column,
                        "Write whole numbers as -1234, without separators, and within the type's range.",
                        text -> integer(text, Byte.SIZE * type.defaultSize()));
            case "float", "double" ->
                new Cells(column, NUMBER_HINT, text -> floating(text, type.defaultSize() == Float.BYTES));
            case "boolean" ->
                new Cells(
                        column,
                        "Write true or false.",
                        text -> Spellings.bool(text).map(String::valueOf).orElse(null));
            case "date" -> new Cells(column, "Write dates as 2024-11-15.", text -> spell(Spellings.date(text)));
            case "timestamp", "timestamp_ntz" ->
                new Cells(
                        column,
                        "Write timestamps as 2024-11-15 13:45:00, with at most six decimals.",
                        text -> timestamp(text, type.typeName().equals("timestamp")));
            default ->
                throw new UsageException("CSV cannot hold " + column.name() + ", which is " + type.sql()
                        + ". Upload to a table with a string there, and convert it with from_json.");
        };
    }

    String complaint(String text) {
        return Names.excerpt(text) + " does not fit " + column.name() + " "
                + column.dataType().sql() + ". " + hint;
    }

    private static Cells text(StructField column, int length) {
        return new Cells(column, "Shorten it, or make the column a STRING.", text -> {
            String kept = StringUtils.stripEnd(text, " ");
            return kept.codePointCount(0, kept.length()) <= length ? text : null;
        });
    }

    private static @Nullable String integer(String text, int bits) {
        BigDecimal number = Spellings.number(text);
        // A spreadsheet's 1.23457E+17 has lost digits, and 1.000 may mean a thousand.
        if (number == null
                || number.scale() < 0
                || number.scale() == 3
                || number.stripTrailingZeros().scale() > 0) {
            return null;
        }
        return number.toBigInteger().bitLength() < bits ? number.toBigInteger().toString() : null;
    }

    private static @Nullable String decimal(String text, DecimalType type) {
        BigDecimal number = Spellings.number(text);
        if (number == null || number.stripTrailingZeros().scale() > type.scale()) {
            return null;
        }
        BigDecimal exact = number.setScale(type.scale());
        return exact.precision() <= type.precision() ? exact.toPlainString() : null;
    }

    private static @Nullable String floating(String text, boolean narrow) {
        BigDecimal number = Spellings.number(text);
        if (number == null) {
            return spell(Spellings.nonFinite(text));
        }
        double stored = narrow ? number.floatValue() : number.doubleValue();
        if (!Double.isFinite(stored)) {
            return null;
        }
        // No float is 0.1, but the nearest one has every digit that was written. That nearest to 16777217 has not.
        MathContext written = new MathContext(number.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN);
        BigDecimal printed = new BigDecimal(narrow ? Float.toString((float) stored) : Double.toString(stored));
        boolean fits = printed.compareTo(number) == 0
                || new BigDecimal(stored).round(written).compareTo(number) == 0;
        return fits ? text.strip() : null;
    }

    private static @Nullable String timestamp(String text, boolean zoned) {
        Temporal time = Spellings.timestamp(text);
        // Spark holds microseconds, and its cast cuts off the rest.
        boolean fits = time != null && time.get(ChronoField.NANO_OF_SECOND) % 1_000 == 0;
        return fits && (zoned || time instanceof LocalDateTime) ? spell(time) : null;
    }

    private static @Nullable String spell(@Nullable Object value) {
        return value == null ? null : value.toString();
    }
}
