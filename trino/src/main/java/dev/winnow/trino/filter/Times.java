package dev.winnow.trino.filter;

import dev.winnow.spi.data.Type;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.joda.time.DateTimeZone;

/** The stored times that Trino may show as one time, once it has rounded them and moved them between zones. */
public record Times(Reader reader, Type stored) {
    /** The core moves earlier days out of a writer's Julian calendar, and Trino does not. Neither passes this day. */
    private static final LocalDate FIRST_SURE_DAY = LocalDate.of(1901, 1, 1);

    private static final Instant FIRST_SURE_TIME =
            FIRST_SURE_DAY.atStartOfDay(ZoneOffset.UTC).toInstant();

    /** More than any zone differs from UTC. */
    private static final Duration ANY_ZONE = Duration.ofDays(1);

    /** Whether the core and Trino agree on a day, counted from 1970, whoever wrote it. */
    public static boolean isInOneCalendar(long day) {
        return day >= FIRST_SURE_DAY.toEpochDay();
    }

    static Span ofDate(long day) {
        return !isInOneCalendar(day) ? Span.between(null, FIRST_SURE_DAY) : Span.exactly(LocalDate.ofEpochDay(day));
    }

    /** Of a timestamp with a time zone, for a reader whose zone is UTC. */
    Span ofInstant(LongTimestampWithTimeZone value, int digits) {
        int picos = value.getPicosOfMilli();
        return ofTimestamp(
                new LongTimestamp(
                        Math.multiplyExact(value.getEpochMillis(), 1_000) + picos / 1_000_000, picos % 1_000_000),
                digits);
    }

    /** Of one of Trino's timestamps, which has this many digits after the second. */
    Span ofTimestamp(Object value, int digits) {
        long micros = value instanceof LongTimestamp fine ? fine.getEpochMicros() : (Long) value;
        Instant shown = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        if (shown.isBefore(FIRST_SURE_TIME)) {
            return Span.between(null, FIRST_SURE_TIME.plus(ANY_ZONE));
        }
        if (reader.format() == SplitFormat.ORC) {
            // Each stripe has its own zone, or takes the catalog's, and Trino has its own copy of the zones' rules.
            return Span.between(shown.minus(ANY_ZONE), shown.plus(ANY_ZONE));
        }
        Span clock = stored.kind() == Type.Kind.INSTANT ? instantsShownAs(shown) : Span.exactly(shown);
        boolean finerLiteral = value instanceof LongTimestamp fine && fine.getPicosOfMicro() != 0;
        if (stored.scale() <= Math.min(digits, 6) && !finerLiteral) {
            return clock;
        }
        // Rounding moves a value by at most half of the last digit, and the core counts in whole microseconds.
        Duration rounding =
                Duration.of(Math.max(1, Math.powExact(10L, Math.max(0, 6 - digits)) / 2), ChronoUnit.MICROS);
        return clock.low() instanceof Instant low && clock.high() instanceof Instant high
                ? Span.between(low.minus(rounding), high.plus(rounding))
                : clock;
    }

    /** Around a change of the zone's offset, two instants can have one wall-clock time. */
    private Span instantsShownAs(Instant shown) {
        DateTimeZone zone = reader.parquetZone();
        if (zone == null) {
            return Span.between(shown.minus(ANY_ZONE), shown.plus(ANY_ZONE));
        }
        long at = shown.minus(ANY_ZONE).toEpochMilli();
        long end = shown.plus(ANY_ZONE).toEpochMilli();
        int least = zone.getOffset(at);
        int most = least;
        for (long next = zone.nextTransition(at); next != at && next <= end; next = zone.nextTransition(at)) {
            at = next;
            least = Math.min(least, zone.getOffset(at));
            most = Math.max(most, zone.getOffset(at));
        }
        return least == most
                ? Span.exactly(shown.minusMillis(least))
                : Span.between(shown.minusMillis(most), shown.minusMillis(least));
    }
}
