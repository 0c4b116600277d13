package dev.winnow.spi.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;

/** Spells the scalars of rows so that {@link Spellings} reads them back as the same values. */
public final class ValueText {
    private ValueText() {}

    public static String of(Object value, ZoneId zone) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return ofBytes(bytes);
        }
        if (value instanceof Instant instant) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atZone(zone));
        }
        // The toString of these two leaves out zero seconds, which other programs refuse.
        if (value instanceof LocalDateTime timestamp) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(timestamp);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof Duration time) {
            long hours = time.abs().toHours();
            String belowHours = of(LocalTime.MIDNIGHT.plus(time.abs().minusHours(hours)), zone)
                    .substring("00".length());
            return (time.isNegative() ? "-" : "") + (hours < 10 ? "0" : "") + hours + belowHours;
        }
        return value.toString();
    }

    /** A stored string. One that is not UTF-8 is spelled as bytes, since decoding would lose some. */
    public static String ofString(byte[] buffer, int start, int length) {
        String text = new String(buffer, start, length, UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        byte[] stored = Arrays.copyOfRange(buffer, start, start + length);
        return Arrays.equals(text.getBytes(UTF_8), stored) ? text : ofBytes(stored);
    }

    public static String hex(byte[] bytes) {
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }

    private static String ofBytes(byte[] bytes) {
        return "X'" + hex(bytes) + "'";
    }
}
