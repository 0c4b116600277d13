package dev.winnow.spi.data;

import java.io.Serializable;
import java.util.Arrays;

/** An immutable set of a file's row numbers, as sorted half-open ranges that do not touch. */
public final class RowRanges implements Serializable {
    private static final long serialVersionUID = 1;

    public static final RowRanges NONE = new RowRanges(new long[0]);

    /** Start and end of each range in turn. */
    private final long[] edges;

    private RowRanges(long[] edges) {
        this.edges = edges;
    }

    public static RowRanges of(long start, long end) {
        return start < end ? new RowRanges(new long[] {start, end}) : NONE;
    }

    public boolean isEmpty() {
        return edges.length == 0;
    }

    /** The number of ranges. */
    public int size() {
        return edges.length / 2;
    }

    public long start(int range) {
        return edges[2 * range];
    }

    public long end(int range) {
        return edges[2 * range + 1];
    }

    public long rowCount() {
        long rows = 0;
        for (int i = 0; i < size(); i++) {
            rows += end(i) - start(i);
        }
        return rows;
    }

    /** The rows from {@code start} up to {@code end}, found in logarithmic time. */
    public RowRanges slice(long start, long end) {
        if (isEmpty() || (start <= start(0) && end(size() - 1) <= end)) {
            return this;
        }
        int found = Arrays.binarySearch(edges, start);
        Builder slice = new Builder();
        for (int i = (found < 0 ? -found - 1 : found) / 2; i < size() && start(i) < end; i++) {
            slice.add(Math.max(start, start(i)), Math.min(end, end(i)));
        }
        return slice.build();
    }

    public RowRanges union(RowRanges other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Builder union = new Builder();
        for (int i = 0, j = 0; i < size() || j < other.size(); ) {
            if (j == other.size() || (i < size() && start(i) <= other.start(j))) {
                union.add(start(i), end(i++));
            } else {
                union.add(other.start(j), other.end(j++));
            }
        }
        return union.build();
    }

    public RowRanges intersect(RowRanges other) {
        Builder both = new Builder();
        for (int i = 0, j = 0; i < size() && j < other.size(); ) {
            both.add(Math.max(start(i), other.start(j)), Math.min(end(i), other.end(j)));
            if (end(i) < other.end(j)) {
                i++;
            } else {
                j++;
            }
        }
        return both.build();
    }

    public RowRanges minus(RowRanges other) {
        Builder gaps = new Builder();
        for (int i = 0; i <= other.size(); i++) {
            gaps.add(i == 0 ? 0 : other.end(i - 1), i == other.size() ? Long.MAX_VALUE : other.start(i));
        }
        return intersect(gaps.build());
    }

    public Cursor cursor() {
        return new Cursor();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RowRanges that && Arrays.equals(edges, that.edges);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(edges);
    }

    @Override
    public String toString() {
        return Arrays.toString(edges);
    }

    /** Walks the rows in order, a run of neighbours at a time. */
    public final class Cursor {
        private int range;
        private long row = isEmpty() ? 0 : start(0);

        public boolean isDone() {
            return range == size();
        }

        /** The next row. */
        public long row() {
            return row;
        }

        /** Moves past so many rows, and returns them. */
        public RowRanges take(int count) {
            Builder taken = new Builder();
            for (int left = count; left > 0; ) {
                long start = row;
                int run = advance(left);
                taken.add(start, start + run);
                left -= run;
            }
            return taken.build();
        }

        /** Moves past at most {@code limit} rows that follow each other, and returns how many. */
        public int advance(int limit) {
            int run = (int) Math.min(limit, end(range) - row);
            row += run;
            if (row == end(range) && ++range < size()) {
                row = start(range);
            }
            return run;
        }
    }

    /** Collects ranges that come in the order of their starts. */
    public static final class Builder {
        private long[] edges = new long[4];
        private int length;

        public void add(long start, long end) {
            if (start >= end) {
                return;
            }
            if (length > 0 && start <= edges[length - 1]) {
                if (start < edges[length - 2]) {
                    throw new IllegalArgumentException("range at " + start + " is out of order");
                }
                edges[length - 1] = Math.max(end, edges[length - 1]);
                return;
            }
            if (length == edges.length) {
                edges = Arrays.copyOf(edges, 2 * length);
            }
            edges[length++] = start;
            edges[length++] = end;
        }

        public void addAll(RowRanges rows) {
            for (int range = 0; range < rows.size(); range++) {
                add(rows.start(range), rows.end(range));
            }
        }

        public RowRanges build() {
            return length == 0 ? NONE : new RowRanges(Arrays.copyOf(edges, length));
        }
    }
}
