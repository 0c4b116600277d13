package dev.winnow.spi.storage;

import dev.winnow.work.Network;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** A storage or a file that runs the jobs which use it, as many at once as pays. It need only give its {@link #width}. */
public interface Paced {
    /** The width for a store in which each request waits for a round trip. */
    int REMOTE = Network.WIDTH;

    /** A function that makes requests. */
    @FunctionalInterface
    interface Use<T, R> {
        R apply(T item) throws IOException;
    }

    /** How many jobs should wait for it at once. A disk answers before another thread would have woken, so it has 1. */
    default int width() {
        return 1;
    }

    /** Whether it pays to work out and ask for what may be needed before it is. */
    default boolean prefetches() {
        return width() > 1;
    }

    /** Applies a job that both reads and computes to each item. */
    default <T, R> List<R> map(List<T> items, Use<? super T, R> job) throws IOException {
        return prefetches() ? Network.map(items, job::apply, width()) : Workers.map(items, job::apply);
    }

    /** The same for a job that does little but read, so that only its waits are worth overlapping. */
    default <T, R> List<R> overlap(List<T> items, Use<? super T, R> job) throws IOException {
        if (prefetches()) {
            return map(items, job);
        }
        List<R> results = new ArrayList<>(items.size());
        for (T item : items) {
            results.add(job.apply(item));
        }
        return results;
    }

    default <T, R> List<R> overlapUnchecked(List<T> items, Use<? super T, R> job) {
        try {
            return overlap(items, job);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a job now if its waits are worth overlapping. Otherwise it runs when its result is first asked for. */
    default <R> Supplier<R> startEarly(Callable<R> job) {
        FutureTask<R> task = prefetches() ? Network.start(job) : new FutureTask<>(job);
        return () -> Network.joinUnchecked(task);
    }

    /** Starts a job that only fills caches, if that pays. The result waits for its end. */
    default Runnable warmUp(Callable<?> job) {
        if (!prefetches()) {
            return () -> {};
        }
        FutureTask<?> task = Network.start(job);
        return () -> Network.joinUnchecked(task);
    }
}
