package dev.winnow.format;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the versions that writers state into numbers that can be compared. */
public final class WriterVersions {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,3})\\.(\\d{1,3})");

    private WriterVersions() {}

    /** 1,002,003 for text that starts with 1.2.3; 0 if it starts with no version. */
    public static long number(String text) {
        Matcher parts = VERSION.matcher(text);
        if (!parts.lookingAt()) {
            return 0;
        }
        long number = 0;
        for (int part = 1; part <= parts.groupCount(); part++) {
            number = number * 1_000 + Integer.parseInt(parts.group(part));
        }
        return number;
    }
}
