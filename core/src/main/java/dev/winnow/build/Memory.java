package dev.winnow.build;

import dev.winnow.work.Workers;

/** How a build divides the heap. Posting buffers get a third of it, however large the table. */
final class Memory {
    /** A posting and its place in the sort's scratch array. */
    private static final int BYTES_PER_POSTING = 2 * Long.BYTES;

    private static final long MIN_POSTINGS = 1 << 16;

    /** More would only lose more work when a build is killed. */
    private static final long MAX_POSTINGS = 1 << 24;

    /** What a build holds of each file: its listing, its slices, its measurements and what the index has of it. */
    private static final int BYTES_PER_FILE = 800;

    private Memory() {}

    /** The files of a very large table leave less room. */
    static int postingsPerWorker(int files) {
        double left = 1 - (double) files * BYTES_PER_FILE / Runtime.getRuntime().maxMemory();
        return (int) Math.max(MIN_POSTINGS, postingsPerWorker() * left);
    }

    static int postingsPerWorker() {
        return Workers.areSupplied() ? postingsPerTask(Workers.count()) : postingsPerShare(Workers.count());
    }

    /** Half as much as a build of its own, since the engine that runs the task counts on most of the heap. */
    static int postingsPerTask(int slots) {
        return postingsPerShare(2 * slots);
    }

    private static int postingsPerShare(int shares) {
        long share = Runtime.getRuntime().maxMemory() / 3 / shares / BYTES_PER_POSTING;
        return (int) Math.max(MIN_POSTINGS, Math.min(MAX_POSTINGS, share));
    }
}
