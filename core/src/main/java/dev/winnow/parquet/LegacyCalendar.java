package dev.winnow.parquet;

import dev.winnow.data.HybridCalendar;
import dev.winnow.spi.data.Type;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Spark 2, Spark's LEGACY mode and old Hive count days in the Julian calendar before 1582, and know no local mean time
 * before 1900. This moves such a value so that it shows the date and time that its writer was given.
 */
record LegacyCalendar(boolean dates, boolean timestamps, boolean int96, String zone) {
    private static final long DAY_OF_1900 = -25_567;

    static LegacyCalendar of(@Nullable List<KeyValue> metadata) {
        Map<String, String> keys = new HashMap<>();
        if (metadata != null) {
            metadata.forEach(entry -> keys.put(entry.key, entry.value == null ? "" : entry.value));
        }
        String spark = keys.get("org.apache.spark.version");
        boolean timestamps =
                spark != null && (spark.compareTo("3.0.0") < 0 || keys.containsKey("org.apache.spark.legacyDateTime"));
        boolean int96 =
                spark != null && (spark.compareTo("3.1.0") < 0 || keys.containsKey("org.apache.spark.legacyINT96"));
        boolean dates = timestamps || "false".equals(keys.get("writer.date.proleptic"));
        return new LegacyCalendar(dates, timestamps, int96, keys.getOrDefault("org.apache.spark.timeZone", "UTC"));
    }

    void rebase(Type type, long[] values, int size) {
        if (dates && type.kind() == Type.Kind.DATE) {
            for (int i = 0; i < size; i++) {
                values[i] = HybridCalendar.toProleptic(values[i]);
            }
        } else if (timestamps && type.kind() == Type.Kind.INSTANT && type.scale() <= 6) {
            for (int i = 0; i < size; i++) {
                values[i] = rebaseInstant(values[i], type.scale() == 3 ? 1 : 1_000);
            }
        }
    }

    long rebaseInt96(long micros) {
        return int96 ? rebaseInstant(micros, 1_000) : micros;
    }

    private long rebaseInstant(long value, long unitsPerMilli) {
        long millis = Math.floorDiv(value, unitsPerMilli);
        if (millis >= DAY_OF_1900 * HybridCalendar.MILLIS_PER_DAY) {
            return value;
        }
        ZoneId writer = ZoneId.of(zone, ZoneId.SHORT_IDS);
        long rebased = HybridCalendar.wallClock(millis, writer)
                .atZone(writer)
                .toInstant()
                .toEpochMilli();
        return value + (rebased - millis) * unitsPerMilli;
    }
}
