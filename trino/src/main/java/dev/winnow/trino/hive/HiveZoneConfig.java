package dev.winnow.trino.hive;

import io.airlift.configuration.Config;
import org.jspecify.annotations.Nullable;

/** One of the Hive connector's own properties, whose configuration does not tell whether it was set. */
public final class HiveZoneConfig {
    private @Nullable String parquetTimeZone;

    public @Nullable String getParquetTimeZone() {
        return parquetTimeZone;
    }

    @Config("hive.parquet.time-zone")
    public HiveZoneConfig setParquetTimeZone(@Nullable String zone) {
        parquetTimeZone = zone;
        return this;
    }
}
