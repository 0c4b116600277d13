package dev.winnow.manifest;

import java.util.List;
import java.util.function.Function;

/** Finds the positions in a list by the hashes of their paths, in a quarter of the memory of a map. Immutable. */
final class PathTable {
    static final int NONE = -1;

    // Positions count from 1 here, so that 0 ends a chain.
    private final int[] heads;
    private final int[] links;

    <T> PathTable(List<T> items, Function<T, String> path) {
        heads = new int[2 * Integer.highestOneBit(Math.max(1, items.size()))];
        links = new int[items.size()];
        for (int i = 0; i < links.length; i++) {
            int slot = slot(path.apply(items.get(i)).hashCode());
            links[i] = heads[slot];
            heads[slot] = i + 1;
        }
    }

    private int slot(int pathHash) {
        return (pathHash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(heads.length - 1);
    }

    /** The last position whose path may have this hash, or {@link #NONE}. */
    int first(int pathHash) {
        return heads[slot(pathHash)] - 1;
    }

    /** The one before it. */
    int next(int position) {
        return links[position] - 1;
    }
}
