package dev.winnow.cli.output;

import dev.winnow.spi.text.ValueText;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells values: scalars as a predicate reads them, and nested values as JSON. For one thread. */
public final class Values {
    private final ZoneId zone;
    private @Nullable Json json;

    public Values(ZoneId zone) {
        this.zone = zone;
    }

    public String text(Object value) {
        if (value instanceof List<?> || value instanceof Map<?, ?>) {
            // Made on first use, since a lookup in a new process would pay for Jackson's start-up.
            if (json == null) {
                json = new Json(zone);
            }
            return json.text(value);
        }
        return ValueText.of(value, zone);
    }
}
