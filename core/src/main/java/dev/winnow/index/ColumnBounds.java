package dev.winnow.index;

import dev.winnow.data.Bounds;
import dev.winnow.spi.data.Codes;
import dev.winnow.spi.data.Type;
import java.util.Arrays;

/** A block of the zone maps: one field's bounds in each row group of the files that share a schema. */
record ColumnBounds(Bounds[] groups, long weight) implements BlockCache.Weighed {
    /** Longer strings are cut, as in Parquet's page index. */
    private static final int LONGEST_BOUND = 64;

    private static final int HAS_MIN = 1;
    private static final int HAS_MAX = 2;
    private static final int MAY_HAVE_NULLS = 4;
    private static final int MAY_HAVE_VALUES = 8;
    private static final int MAY_HAVE_NAN = 16;

    static void write(Type type, Bounds bounds, IndexOutput out) {
        byte[] min = bounds.min();
        byte[] max = bounds.max();
        // A prefix is never above its string, and the prefix's successor is above it.
        if (type.width() == 0 && min != null && min.length > LONGEST_BOUND) {
            min = Arrays.copyOf(min, LONGEST_BOUND);
        }
        if (type.width() == 0 && max != null && max.length > LONGEST_BOUND) {
            max = Codes.afterPrefix(Arrays.copyOf(max, LONGEST_BOUND));
        }
        out.number((min != null ? HAS_MIN : 0)
                | (max != null ? HAS_MAX : 0)
                | (bounds.mayHaveNulls() ? MAY_HAVE_NULLS : 0)
                | (bounds.mayHaveValues() ? MAY_HAVE_VALUES : 0)
                | (bounds.mayHaveNaN() ? MAY_HAVE_NAN : 0));
        if (min != null) {
            out.bytes(min);
        }
        if (max != null) {
            out.bytes(max);
        }
    }

    static ColumnBounds read(IndexInput in, int groupCount) {
        int size = in.rest().remaining();
        IndexInput.require(groupCount <= size);
        Bounds[] groups = new Bounds[groupCount];
        for (int i = 0; i < groupCount; i++) {
            long flags = in.number();
            groups[i] = new Bounds(
                    (flags & HAS_MIN) != 0 ? in.bytes() : null,
                    (flags & HAS_MAX) != 0 ? in.bytes() : null,
                    (flags & MAY_HAVE_NULLS) != 0,
                    (flags & MAY_HAVE_VALUES) != 0,
                    (flags & MAY_HAVE_NAN) != 0);
        }
        return new ColumnBounds(groups, size + 80L * groupCount);
    }
}
