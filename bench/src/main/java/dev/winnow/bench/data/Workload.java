package dev.winnow.bench.data;

import java.util.Locale;

/** The tables that are generated once and kept. */
public enum Workload {
    EVENTS(50_000_000, 1000),
    EVENTS_BLOOM(50_000_000, 1000),
    EVENTS_BLOOM_WIDE(50_000_000, 1000),
    ORDERS(15_000_000, 16),
    ORDERS_BLOOM(15_000_000, 16),
    ORDERS_PLAIN(15_000_000, 16),
    EVENTS_KEYS(10_000_000, 200),
    EVENTS_LARGE(10_000_000, 5),
    EVENTS_ZSTD(10_000_000, 200),
    EVENTS_ORC(10_000_000, 5),
    EVENTS_DUCKDB(10_000_000, 5),
    EVENTS_PYARROW(10_000_000, 5);

    /** The bits a key that Winnow's index may take, and so that the wide filters get. */
    public static final int WIDE_BITS = 26;

    private final long rows;
    private final int files;

    Workload(long rows, int files) {
        this.rows = rows;
        this.files = files;
    }

    public long rows() {
        return rows;
    }

    public int files() {
        return files;
    }

    public long rowsPerFile() {
        return rows / files;
    }

    public String directoryName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** What to add to the name of a peer that reads it. */
    public String filters() {
        return this == EVENTS_BLOOM_WIDE
                ? " + bloom at " + WIDE_BITS + " bits"
                : this == EVENTS_BLOOM ? " + bloom" : "";
    }
}
