package dev.winnow.cli.command;

import dev.winnow.UsageException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lengths of time and time zones, as options take them. */
public final class Times {
    private static final Pattern TIME = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) ?([a-z]*)");
    private static final Map<String, Integer> UNIT_MILLIS =
            Map.of("ms", 1, "", 1_000, "s", 1_000, "m", 60_000, "h", 3_600_000, "d", 86_400_000);

    private Times() {}

    public static Duration of(String option, String text) {
        return parse(text)
                .orElseThrow(() -> new UsageException(
                        option + " must be a time such as 500ms, 30s, 2m or 1h, not '" + text + "'."));
    }

    /** Empty unless it is a time above zero. */
    public static Optional<Duration> parse(String text) {
        Matcher match = TIME.matcher(text);
        long millis = match.matches()
                ? Math.round(Double.parseDouble(match.group(1)) * UNIT_MILLIS.getOrDefault(match.group(2), 0))
                : 0;
        return millis == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(millis));
    }

    /** UTC if none is named. */
    public static ZoneId zone(@Nullable String name) {
        try {
            return name == null ? ZoneOffset.UTC : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new UsageException(
                    "There is no time zone '" + name + "'. Write it like UTC, Europe/Berlin or +05:30.");
        }
    }
}
