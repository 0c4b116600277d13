package dev.winnow.work;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Runs a few jobs ahead on all cores and hands their results over in order. No worker ever waits for the consumer,
 * and memory is bounded by the few results that are ready. For one consuming thread.
 */
public final class Pipeline<R> implements AutoCloseable {
    private final Runner runner;
    private final int ahead;
    private final Iterator<? extends Callable<R>> jobs;
    private final Deque<FutureTask<R>> started = new ArrayDeque<>();

    private volatile boolean closed;

    /** Gives the jobs their threads. */
    @FunctionalInterface
    interface Runner {
        <R> FutureTask<R> start(Callable<R> job);

        /** Lets the consumer run other jobs while it waits for this one. */
        default void workUntilDone(Future<?> awaited) {}
    }

    public Pipeline(Iterator<? extends Callable<R>> jobs) {
        this(jobs, 1);
    }

    /** For jobs that use a storage of this width. Those that wait for a remote one run on the {@link Network}'s threads. */
    public Pipeline(Iterator<? extends Callable<R>> jobs, int width) {
        this(jobs, width > 1 ? Network::start : Workers::start, width > 1 ? width : 2 * Workers.count());
    }

    private Pipeline(Iterator<? extends Callable<R>> jobs, Runner runner, int ahead) {
        this.jobs = jobs;
        this.runner = runner;
        this.ahead = ahead;
    }

    /** Runs one job at a time. */
    public static <R> Pipeline<R> inTurn(Iterator<? extends Callable<R>> jobs) {
        return new Pipeline<>(jobs, Workers::start, 1);
    }

    /** For jobs that are {@linkplain ShortJobs short} on a disk. On a remote store no job is. */
    public static <R> Pipeline<R> ofShortJobs(Iterator<? extends Callable<R>> jobs, int width) {
        return width > 1 ? new Pipeline<>(jobs, width) : new Pipeline<>(jobs, new ShortJobs(), 4 * Workers.count());
    }

    /** The next result, or null after the last. */
    public @Nullable R next() throws IOException {
        while (!closed && started.size() < ahead && jobs.hasNext()) {
            Callable<R> job = unlessClosed(jobs.next());
            // A lone job runs on this thread, which saves a lookup the hand-over.
            started.add(started.isEmpty() && !jobs.hasNext() ? new FutureTask<>(job) : runner.start(job));
        }
        FutureTask<R> first = started.peek();
        if (first == null) {
            return null;
        }
        runner.workUntilDone(first);
        R result = Workers.join(first);
        started.remove();
        return result;
    }

    /** Puts a job before all others: the rest of one that stopped early to bound its result. */
    public void resume(Callable<R> rest) {
        started.addFirst(runner.start(unlessClosed(rest)));
    }

    /** Whether the consumer has left. Long jobs ask this, and stop early. */
    public boolean isClosed() {
        return closed;
    }

    /** Starts nothing more, and returns when no job is running. */
    @Override
    public void close() {
        closed = true;
        for (FutureTask<R> task = started.poll(); task != null; task = started.poll()) {
            task.run();
            Workers.awaitEnd(task);
        }
    }

    private Callable<R> unlessClosed(Callable<R> job) {
        return () -> closed ? null : job.call();
    }
}
