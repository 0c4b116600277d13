package dev.winnow.cli.advise;

import dev.winnow.UsageException;
import dev.winnow.spi.text.Names;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an amount of storage. */
public final class Budget {
    private static final Pattern SIZE = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+) ?(?:(%)|([kmgt])(i?)b?|b?)");

    private Budget() {}

    public static long bytes(String text, LongSupplier dataBytes) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new UsageException(
                    "The budget must be a size such as 500MB, 2GiB or 5%, not '" + Names.excerpt(text) + "'.");
        }
        double number = Double.parseDouble(size.group(1));
        if (size.group(2) != null) {
            return Math.round(number / 100 * (double) dataBytes.getAsLong());
        }
        String unit = size.group(3);
        return Math.round(
                unit == null
                        ? number
                        : number * Math.pow("i".equals(size.group(4)) ? 1024 : 1000, "kmgt".indexOf(unit) + 1));
    }
}
