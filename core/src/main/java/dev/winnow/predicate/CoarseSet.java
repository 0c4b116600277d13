package dev.winnow.predicate;

import dev.winnow.search.Search;
import dev.winnow.search.Viewer;
import dev.winnow.spi.data.Type;
import dev.winnow.spi.data.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Every value that could pass a search in any engine. An engine's functions and patterns may mean something else than
 * Winnow's, so its rows are judged only as keys are, and it applies its own filter to those that are left.
 */
final class CoarseSet extends ValueSet {
    private final @Nullable Search search;
    private final long @Nullable [] keys;

    /** With no search, every value passes. */
    CoarseSet(Type type, @Nullable Search search) {
        super(type);
        this.search = search;
        byte[][] values = search == null ? null : search.values();
        keys = search == null || values == null
                ? null
                : new Viewer(search.view(), type).keysEqualTo(values, search.asNumbers());
    }

    @Override
    void mark(Vector vector, boolean[] flags) {
        Arrays.fill(flags, 0, vector.size(), search == null);
        if (search == null) {
            return;
        }
        Vector.Bytes strings = (Vector.Bytes) vector;
        Viewer viewer = new Viewer(search.view(), type());
        long[] wanted = keys;
        for (int i = 0; i < strings.size(); i++) {
            int slot = i;
            if (strings.isNull(i)) {
                continue;
            }
            if (wanted == null) {
                flags[i] = viewer.mayMeet(search.pieces(), strings.buffers()[i], strings.starts()[i], strings.end(i));
            } else {
                viewer.keys(
                        strings.buffers()[i],
                        strings.starts()[i],
                        strings.end(i),
                        key -> flags[slot] |= Arrays.binarySearch(wanted, key) >= 0);
            }
        }
    }

    @Override
    public @Nullable Search search() {
        return search;
    }
}
