package dev.winnow.sql.shell;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The writer options that make Parquet or ORC files carry their own Bloom filters. */
record NativeFilterSettings(List<String> columns, OptionalDouble fpp) {
    static final NativeFilterSettings NONE = new NativeFilterSettings(List.of(), OptionalDouble.empty());

    private static final String PARQUET = "parquet.bloom.filter.";

    /** ORC has a filter for every 10,000 rows, and sizes it for that many values. */
    Map<String, String> forOrc() {
        Map<String, String> options = new LinkedHashMap<>();
        if (!columns.isEmpty()) {
            options.put("orc.bloom.filter.columns", String.join(",", columns));
            fpp.ifPresent(rate -> options.put("orc.bloom.filter.fpp", Double.toString(rate)));
        }
        return options;
    }

    /** The writer fills filters of 8 MB down to 16 KB, and keeps the smallest that fits the values. */
    Map<String, String> forParquet() {
        Map<String, String> options = new LinkedHashMap<>();
        for (String column : columns) {
            options.put(PARQUET + "enabled#" + column, "true");
            options.put(PARQUET + "max.bytes", Integer.toString(8 << 20));
            options.put(PARQUET + "adaptive.enabled", "true");
            options.put(PARQUET + "candidates.number#" + column, "10");
            fpp.ifPresent(rate -> options.put(PARQUET + "fpp#" + column, Double.toString(rate)));
        }
        return options;
    }
}
