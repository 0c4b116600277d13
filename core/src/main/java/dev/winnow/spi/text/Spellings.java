package dev.winnow.spi.text;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** Reads values as people type them. Each method returns null for text that is no such value. */
public final class Spellings {
    /** Far beyond any column type, and small enough that arithmetic on such a number is quick. */
    private static final int MAX_DIGITS = 2_000;

    // The year comes first, as 01/02/2024 is ambiguous.
    private static final String DATE = "([+-]?\\d{4,9})[-/.](\\d{1,2})[-/.](\\d{1,2})";
    private static final String TIME = "(\\d{1,2}):(\\d{2})(?::(\\d{2})(?:[.,](\\d{1,9}))?)?";

    private Spellings() {}

    /** Compiled on first use, since most queries have no such literal. */
    private static final class Patterns {
        static final Pattern DATE_ONLY = Pattern.compile(DATE);
        static final Pattern TIME_ONLY = Pattern.compile(TIME);
        static final Pattern DURATION = Pattern.compile("(-?)(\\d{1,13}):(\\d{2}(?::.*)?)");
        static final Pattern TIMESTAMP = Pattern.compile(DATE + "(?:[Tt ]" + TIME + " ?([-+A-Za-z]\\S*)?)?");
        static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");
    }

    public static @Nullable BigDecimal number(String text) {
        if (text.length() > MAX_DIGITS) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(text.strip());
            return Math.abs((long) number.scale()) <= MAX_DIGITS ? number : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** A long that is only a sign and digits. For lists of keys this is many times as fast as {@link #number}. */
    public static @Nullable Long plainLong(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c < '0' || c > '9') && (c != '-' || i > 0)) {
                return null;
            }
        }
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** NaN or an infinity. */
    public static @Nullable Double nonFinite(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    public static Optional<Boolean> bool(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> Optional.of(true);
            case "false", "f", "no", "n", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    public static @Nullable LocalDate date(String text) {
        Matcher match = Patterns.DATE_ONLY.matcher(text.strip());
        try {
            return match.matches() ? date(match) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    public static @Nullable LocalTime time(String text) {
        Matcher match = Patterns.TIME_ONLY.matcher(text.strip());
        try {
            return match.matches() ? time(match, 1) : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** The time since midnight, which may be negative or more than a day, as in {@code 26:00:00}. */
    public static @Nullable Duration duration(String text) {
        Matcher match = Patterns.DURATION.matcher(text.strip());
        LocalTime belowHours = match.matches() ? time("0:" + match.group(3)) : null;
        if (belowHours == null) {
            return null;
        }
        Duration length = Duration.ofHours(Long.parseLong(match.group(2))).plusNanos(belowHours.toNanoOfDay());
        return match.group(1).isEmpty() ? length : length.negated();
    }

    /** An {@code Instant} if the text has an offset or a zone, or else a {@code LocalDateTime}. */
    public static @Nullable Temporal timestamp(String text) {
        Matcher match = Patterns.TIMESTAMP.matcher(text.strip());
        if (!match.matches()) {
            return null;
        }
        try {
            LocalDateTime local = date(match).atTime(match.group(4) == null ? LocalTime.MIDNIGHT : time(match, 4));
            String zone = match.group(8);
            return zone == null
                    ? local
                    : local.atZone(ZoneId.of(zone.equals("z") ? "Z" : zone)).toInstant();
        } catch (DateTimeException e) {
            return null;
        }
    }

    public static @Nullable UUID uuid(String text) {
        if (!Patterns.UUID_TEXT.matcher(text.strip()).matches()) {
            return null;
        }
        String digits = text.strip().replace("-", "");
        return new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }

    public static byte @Nullable [] hex(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!HexFormat.isHexDigit(text.charAt(i))) {
                return null;
            }
        }
        return text.length() % 2 == 0 ? HexFormat.of().parseHex(text) : null;
    }

    /** The bytes of {@code X'00FF'}. */
    public static byte @Nullable [] bytes(String text) {
        return isTyped(text, "X'") || isTyped(text, "x'") ? hex(text.substring(2, text.length() - 1)) : null;
    }

    /** The string of {@code E'two\nlines'}. */
    public static @Nullable String escapedString(String text) {
        return isTyped(text, "E'")
                ? unescaped(text.substring(2, text.length() - 1).replace("''", "'"))
                : null;
    }

    /** The text that backslash escapes stand for. */
    public static @Nullable String unescaped(String text) {
        try {
            return StringEscapeUtils.unescapeJava(text);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static boolean isTyped(String text, String opening) {
        return text.startsWith(opening) && text.length() > opening.length() && text.endsWith("'");
    }

    private static LocalDate date(Matcher match) {
        return LocalDate.of(digits(match, 1), digits(match, 2), digits(match, 3));
    }

    private static LocalTime time(Matcher match, int group) {
        String fraction = match.group(group + 3);
        int nanos = fraction == null ? 0 : Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
        return LocalTime.of(digits(match, group), digits(match, group + 1), digits(match, group + 2), nanos);
    }

    private static int digits(Matcher match, int group) {
        String digits = match.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
