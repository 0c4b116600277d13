package dev.winnow.index;

import dev.winnow.work.BoundedCache;
import org.jspecify.annotations.Nullable;

/** Parsed blocks that have passed their checksums. All tables share one, so that its bound holds for the process. */
final class BlockCache {
    /** A block that knows roughly how many bytes of heap it takes. */
    interface Weighed {
        long weight();
    }

    private record Key(long file, long offset) {
        // Written out, because linking a record's own equals costs a new JVM 30 ms.
        @Override
        public boolean equals(Object other) {
            return other instanceof Key that && file == that.file && offset == that.offset;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(offset * 31 + file);
        }
    }

    private static final BoundedCache<Key, Weighed> BLOCKS =
            new BoundedCache<>(Math.min(Runtime.getRuntime().maxMemory() / 8, 512L << 20), Weighed::weight);

    private BlockCache() {}

    static @Nullable Weighed get(long file, long offset) {
        return BLOCKS.get(new Key(file, offset));
    }

    static void put(long file, long offset, Weighed block) {
        BLOCKS.put(new Key(file, offset), block);
    }
}
