package dev.winnow.spi.storage;

import java.util.List;

/** Some bytes of a file. */
public record Range(long offset, long length) {
    public long end() {
        return offset + length;
    }

    public static long totalLength(List<Range> ranges) {
        long total = 0;
        for (Range range : ranges) {
            total += range.length;
        }
        return total;
    }
}
