package dev.winnow.trino.scan;

import dev.winnow.trino.filter.SplitFormat;

/** The bytes of a file that a split has. It reads the row groups or stripes that start in them. */
public record FilePart(String location, long fileSize, long start, long length) {
    /** Parquet's magic bytes. ORC has one fewer. */
    private static final int HEADER = 4;

    /** Whether the file's first rows can be in no earlier split. */
    boolean isFirst(SplitFormat format) {
        return start <= (format == SplitFormat.ORC ? HEADER - 1 : HEADER);
    }

    boolean isWhole(SplitFormat format) {
        return isFirst(format) && start + length >= fileSize;
    }

    boolean contains(long offset) {
        return offset >= start && offset < start + length;
    }
}
