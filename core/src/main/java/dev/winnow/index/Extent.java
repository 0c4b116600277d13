package dev.winnow.index;

import dev.winnow.spi.storage.Range;

/** Where a block lies in an index file. The length includes its checksum. */
record Extent(long offset, int length) {
    static final Extent NONE = new Extent(0, 0);

    Range range() {
        return new Range(offset, length);
    }
}
