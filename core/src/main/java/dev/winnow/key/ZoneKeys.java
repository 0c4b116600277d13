package dev.winnow.key;

import dev.winnow.search.Viewer;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Passes on each key of one zone once. Its memory is bounded: a zone with too many keys becomes doubtful. */
final class ZoneKeys implements LongConsumer {
    /** A zone should end here. */
    private static final int ENOUGH = 1 << 18;

    /** Stored indexes depend on this. Only a few huge values can reach it. */
    private static final int MOST = 1 << 20;

    private static final int BATCH = 4096;

    /** Open addressing, at most half full. A key is never negative, so its complement is never 0. */
    private long[] seen = new long[BATCH];

    private final long[] batch = new long[BATCH];
    private int count;
    private int waiting;
    private boolean doubtful;
    private KeyScheme.Sink sink = (keys, size) -> {};

    void sendTo(KeyScheme.Sink next) {
        sink = next;
    }

    void clear() {
        if (seen.length > BATCH && count < seen.length / 16) {
            seen = new long[seen.length / 4];
        } else {
            Arrays.fill(seen, 0);
        }
        count = 0;
        doubtful = false;
    }

    boolean isFull() {
        return count >= ENOUGH;
    }

    /** The zone is then read for every probe, so it needs no more keys. */
    boolean isDoubtful() {
        return doubtful;
    }

    @Override
    public void accept(long given) {
        long key = count == MOST - 1 ? Viewer.DOUBTFUL : given;
        if (doubtful || !insert(seen, key)) {
            return;
        }
        doubtful = key == Viewer.DOUBTFUL;
        batch[waiting++] = key;
        if (waiting == BATCH) {
            flush();
        }
        if (++count > seen.length / 2) {
            long[] larger = new long[2 * seen.length];
            for (long stored : seen) {
                if (stored != 0) {
                    insert(larger, ~stored);
                }
            }
            seen = larger;
        }
    }

    void flush() {
        sink.accept(batch, waiting);
        waiting = 0;
    }

    private static boolean insert(long[] table, long key) {
        int slot = (int) key & (table.length - 1);
        while (table[slot] != ~key) {
            if (table[slot] == 0) {
                table[slot] = ~key;
                return true;
            }
            slot = (slot + 1) & (table.length - 1);
        }
        return false;
    }
}
