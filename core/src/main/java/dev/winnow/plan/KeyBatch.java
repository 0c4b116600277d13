package dev.winnow.plan;

import dev.winnow.index.IndexFile;
import dev.winnow.index.KeySegment;
import dev.winnow.key.Keys;
import dev.winnow.manifest.Coverage;
import dev.winnow.work.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;

/** Keys that each need an answer of their own, with the positions that the answers go to. */
final class KeyBatch {
    private static final int KEYS_PER_JOB = 8192;
    private static final int MAX_BUCKET_BITS = 16;

    private long[] keys;
    private int[] positions;
    private int size;

    KeyBatch(int expected) {
        keys = new long[expected];
        positions = new int[expected];
    }

    void add(long key, int position) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, 2 * size + 1);
            positions = Arrays.copyOf(positions, keys.length);
        }
        keys[size] = key;
        positions[size++] = position;
    }

    /** Sets the answer of each key that a live zone may hold. */
    void probe(Coverage coverage, boolean[] answers) {
        if (size > 1) {
            groupByTopBits();
        }
        Workers.inChunks(size, KEYS_PER_JOB, (start, end) -> probe(coverage, start, end, answers));
    }

    private void probe(Coverage coverage, int start, int end, boolean[] answers) {
        List<Coverage.Part> parts = coverage.parts();
        if (!parts.isEmpty()) {
            parts.get(0).segment().file().overlapUnchecked(parts, part -> {
                probe(part, start, end, answers);
                return true;
            });
        }
    }

    private void probe(Coverage.Part part, int start, int end, boolean[] answers) {
        if (part.liveShare() == 0) {
            return;
        }
        try (IndexFile.Reader reader = part.segment().file().reader(new LongAdder())) {
            KeySegment.Cursor cursor = part.segment().cursor(reader);
            for (int i = start, fetched = start; i < end; i++) {
                if (i == fetched) {
                    fetched = part.segment().prefetch(reader, keys, i, end);
                }
                int position = positions[i];
                // A dead zone's file is gone or changed, or a newer segment answers for the same rows.
                IntConsumer found = zone -> {
                    if (part.fileNumberOf(zone) != Coverage.DEAD) {
                        answers[position] = true;
                    }
                };
                cursor.probe(keys[i], found);
            }
        }
    }

    /** One counting pass brings the keys of a block together, which is all that sorting them would gain. */
    private void groupByTopBits() {
        int bits = Math.min(MAX_BUCKET_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(size));
        int shift = Keys.BITS - bits;
        int[] starts = new int[(1 << bits) + 1];
        for (int i = 0; i < size; i++) {
            starts[(int) (keys[i] >>> shift) + 1]++;
        }
        for (int bucket = 1; bucket < starts.length; bucket++) {
            starts[bucket] += starts[bucket - 1];
        }
        long[] groupedKeys = new long[size];
        int[] groupedPositions = new int[size];
        for (int i = 0; i < size; i++) {
            int at = starts[(int) (keys[i] >>> shift)]++;
            groupedKeys[at] = keys[i];
            groupedPositions[at] = positions[i];
        }
        keys = groupedKeys;
        positions = groupedPositions;
    }
}
