package dev.winnow.trino.filter;

/** The formats that have an index. */
public enum SplitFormat {
    ORC,
    PARQUET
}
