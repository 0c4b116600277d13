package dev.winnow.work;

import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs jobs that take little longer than waking a thread. They wait in one queue, which a few helpers work through, and so
 * does the consumer instead of sleeping.
 */
final class ShortJobs implements Pipeline.Runner {
    private final Queue<Runnable> unclaimed = new ConcurrentLinkedQueue<>();
    private final AtomicInteger helpers = new AtomicInteger();

    @Override
    public <R> FutureTask<R> start(Callable<R> job) {
        FutureTask<R> task = new FutureTask<>(job);
        unclaimed.add(task);
        // The consumer works too, so one core is taken. A job that no helper sees is left to the consumer.
        if (helpers.get() < Workers.count() - 1) {
            helpers.incrementAndGet();
            var unused = Workers.start(this::help);
        }
        return task;
    }

    @Override
    public void workUntilDone(Future<?> awaited) {
        Runnable task;
        while (!awaited.isDone() && (task = unclaimed.poll()) != null) {
            task.run();
        }
    }

    private int help() {
        for (Runnable task = unclaimed.poll(); task != null; task = unclaimed.poll()) {
            task.run();
        }
        return helpers.decrementAndGet();
    }
}
