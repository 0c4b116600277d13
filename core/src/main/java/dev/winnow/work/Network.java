package dev.winnow.work;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/**
 * Threads for jobs that mostly wait for a remote store, and so gain from running many more at once than there are
 * cores. As with {@link Workers}, whoever waits for a task that has not started runs it.
 */
public final class Network {
    /** How many jobs of one kind run at once. Each may hold 32 MB of fetched bytes, so a small heap allows fewer. */
    public static final int WIDTH =
            (int) Math.max(4, Math.min(32, Runtime.getRuntime().maxMemory() / (128 << 20)));

    /** Each job has several requests of its own under way. */
    public static final int THREADS = 128;

    private static final Executor POOL = Workers.newPool(THREADS, "winnow-network");

    private Network() {}

    /** Like {@link Workers#map}, with so many jobs at once. */
    public static <T, R> List<R> map(List<T> items, Workers.Job<? super T, R> job, int width) throws IOException {
        return Workers.map(items, job, POOL, width);
    }

    public static <R> FutureTask<R> start(Callable<R> job) {
        return Workers.start(job, POOL);
    }

    /** The task's result or failure. */
    public static <R> R join(FutureTask<R> task) throws IOException {
        return Workers.join(task);
    }

    public static <R> R joinUnchecked(FutureTask<R> task) {
        try {
            return join(task);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
