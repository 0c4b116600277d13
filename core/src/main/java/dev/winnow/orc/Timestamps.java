package dev.winnow.orc;

import dev.winnow.data.HybridCalendar;
import dev.winnow.spi.data.Codes;
import java.io.IOException;
import java.util.TimeZone;

/** Seconds since the start of 2015 in the writer's zone, and nanoseconds, as that zone's wall-clock times. */
final class Timestamps implements WideDecoder.Values {
    private static final long START_OF_2015 = 1_420_070_400;

    /** The low three bits of the nanoseconds say how many trailing zeros were dropped. */
    private static final int[] NANOS_FACTORS = {1, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};

    private static final long SECONDS_PER_DAY = 86_400;

    private final Integers seconds;
    private final Integers nanos;
    private final TimeZone zone;
    private final boolean hybridCalendar;
    private final long base;

    /** In nanoseconds, the unit from which the writer took its seconds: Trino counts in microseconds. */
    private final int writersUnit;

    /** It takes a {@link TimeZone}, as the writer did, since java.time has other offsets before 1900. */
    Timestamps(Integers seconds, Integers nanos, TimeZone zone, Tail tail) {
        this.seconds = seconds;
        this.nanos = nanos;
        this.zone = zone;
        hybridCalendar = tail.storesHybridDays();
        writersUnit = tail.isFromPrestoOrTrino() ? 1_000 : 1_000_000;
        base = START_OF_2015 - offsetAt(START_OF_2015 - offsetAt(START_OF_2015));
    }

    private int offsetAt(long epochSecond) {
        return zone.getOffset(epochSecond * 1000) / 1000;
    }

    @Override
    public void skip(long count) throws IOException {
        seconds.skip(count);
        nanos.skip(count);
    }

    @Override
    public void readCode(byte[] into, int at) throws IOException {
        long packed = nanos.next();
        // Arrow writes negative nanoseconds before 1970, so the shift keeps the sign.
        int nano = (int) (packed >> 3) * NANOS_FACTORS[(int) (packed & 7)];
        long second = base + seconds.next();
        if (second < 0 && nano >= writersUnit) {
            // The writer divided its units into seconds, which rounds up before 1970.
            second--;
        }
        second += offsetAt(second);
        if (hybridCalendar && second < 0) {
            long day = Math.floorDiv(second, SECONDS_PER_DAY);
            second += (HybridCalendar.toProleptic(day) - day) * SECONDS_PER_DAY;
        }
        Codes.putTimestamp(second, nano, into, at);
    }
}
