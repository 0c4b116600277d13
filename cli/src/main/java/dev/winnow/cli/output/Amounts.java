package dev.winnow.cli.output;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Counts, sizes and times for people. */
public final class Amounts {
    private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB");

    private Amounts() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Such as "1 file", "2 indexes" or "3 queries". */
    public static String count(long count, String noun) {
        return count(count) + " " + (count == 1 ? noun : plural(noun));
    }

    private static String plural(String noun) {
        if (noun.endsWith("ry")) {
            return noun.substring(0, noun.length() - 1) + "ies";
        }
        return noun + (noun.endsWith("x") ? "es" : "s");
    }

    /** Such as "1 of 3 files". */
    public static String part(long part, long whole, String noun) {
        return count(part) + " of " + count(whole, noun);
    }

    public static String part(long part, long whole) {
        return count(part) + " of " + count(whole);
    }

    public static String bytes(long bytes) {
        double size = bytes;
        int unit = 0;
        while (size >= 999.5 && unit < UNITS.size() - 1) {
            size /= 1000;
            unit++;
        }
        return rounded(size) + " " + UNITS.get(unit);
    }

    public static String time(Duration time) {
        double seconds = time.toNanos() / 1e9;
        if (seconds < 1) {
            return rounded(seconds * 1000) + " ms";
        }
        return seconds < 120 ? rounded(seconds) + " s" : rounded(seconds / 60) + " min";
    }

    /** To three significant digits. */
    public static String rounded(double number) {
        if (!Double.isFinite(number)) {
            return String.valueOf(number);
        }
        return new BigDecimal(number, new MathContext(3)).stripTrailingZeros().toPlainString();
    }
}
