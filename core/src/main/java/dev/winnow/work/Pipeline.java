package dev.winnow.work;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs a few jobs ahead on all cores and hands their results over in order. No worker ever waits for the consumer,
 * and memory is bounded by the few results that are ready. For one consuming thread.
 */
public final class Pipeline<R> implements AutoCloseable {
    private final boolean waiting;
    private final int ahead;
    private final boolean helps;
    private final Iterator<? extends Callable<R>> jobs;
    private final Deque<FutureTask<R>> started = new ArrayDeque<>();
    private final Queue<FutureTask<R>> unclaimed = new ConcurrentLinkedQueue<>();
    private final AtomicInteger helpers = new AtomicInteger();
    private volatile boolean closed;

    public Pipeline(Iterator<? extends Callable<R>> jobs) {
        this(jobs, 1);
    }

    /** For jobs that use a storage of this width. Those that wait for a remote one run on the {@link Network}'s threads. */
    public Pipeline(Iterator<? extends Callable<R>> jobs, int width) {
        this(jobs, width > 1, width > 1 ? width : 2 * Workers.count(), false);
    }

    private Pipeline(Iterator<? extends Callable<R>> jobs, boolean waiting, int ahead, boolean helps) {
        this.jobs = jobs;
        this.waiting = waiting;
        this.ahead = ahead;
        this.helps = helps;
    }

    /** Runs one job at a time. */
    public static <R> Pipeline<R> inTurn(Iterator<? extends Callable<R>> jobs) {
        return new Pipeline<>(jobs, false, 1, false);
    }

    /** For jobs that on a disk take little longer than waking a thread. The consumer runs later ones rather than sleep. */
    public static <R> Pipeline<R> ofShortJobs(Iterator<? extends Callable<R>> jobs, int width) {
        return width > 1 ? new Pipeline<>(jobs, width) : new Pipeline<>(jobs, false, 4 * Workers.count(), true);
    }

    /** The next result, or null after the last. */
    public @Nullable R next() throws IOException {
        while (!closed && started.size() < ahead && jobs.hasNext()) {
            Callable<R> job = unlessClosed(jobs.next());
            // A lone job runs on this thread, which saves a lookup the hand-over.
            started.add(started.isEmpty() && !jobs.hasNext() ? new FutureTask<>(job) : start(job));
        }
        FutureTask<R> first = started.peek();
        if (first == null) {
            return null;
        }
        for (boolean more = helps; more && !first.isDone(); ) {
            more = runUnclaimed();
        }
        R result = Workers.join(first);
        started.remove();
        return result;
    }

    /** Puts a job before all others: the rest of one that stopped early to bound its result. */
    public void resume(Callable<R> rest) {
        started.addFirst(start(unlessClosed(rest)));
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

    private FutureTask<R> start(Callable<R> job) {
        if (!helps) {
            return waiting ? Network.start(job) : Workers.start(job);
        }
        FutureTask<R> task = new FutureTask<>(job);
        unclaimed.add(task);
        // The consumer works too, so one core is taken. A job that no helper sees is left to the consumer.
        if (helpers.get() < Workers.count() - 1) {
            helpers.incrementAndGet();
            var unused = Workers.start(this::help);
        }
        return task;
    }

    private int help() {
        for (boolean more = true; more; ) {
            more = runUnclaimed();
        }
        return helpers.decrementAndGet();
    }

    private boolean runUnclaimed() {
        FutureTask<R> task = unclaimed.poll();
        if (task != null) {
            task.run();
        }
        return task != null;
    }

    private Callable<R> unlessClosed(Callable<R> job) {
        return () -> closed ? null : job.call();
    }
}
