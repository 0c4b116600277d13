package dev.winnow.spi.work;

import dev.winnow.work.Network;
import dev.winnow.work.Pipeline;
import dev.winnow.work.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** What one request to a storage costs, and so how work that makes such requests is best run. */
public enum Latency {
    /** A disk answers in less time than it takes to hand work to another thread. */
    LOW,

    /** Each request waits for a round trip, so many should be under way at once. */
    HIGH;

    /** Whether it pays to work out and ask for what may be needed before it is. */
    public boolean favorsPrefetching() {
        return this == HIGH;
    }

    /** Applies a job that both reads and computes to each item, with as many at once as pays. */
    public <T, R> List<R> map(List<T> items, Workers.Job<? super T, R> job) throws IOException {
        return this == HIGH ? Network.map(items, job) : Workers.map(items, job);
    }

    /** The same for a job that does little but read, so that only its waits are worth overlapping. */
    public <T, R> List<R> overlap(List<T> items, Workers.Job<? super T, R> job) throws IOException {
        if (this == HIGH) {
            return Network.map(items, job);
        }
        List<R> results = new ArrayList<>(items.size());
        for (T item : items) {
            results.add(job.apply(item));
        }
        return results;
    }

    public <T, R> List<R> overlapUnchecked(List<T> items, Workers.Job<? super T, R> job) {
        try {
            return overlap(items, job);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a job now if its waits are worth overlapping. Otherwise {@link Network#join} runs it. */
    public <R> FutureTask<R> startEarly(Callable<R> job) {
        return this == HIGH ? Network.start(job) : new FutureTask<>(job);
    }

    /** Runs jobs ahead of their consumer, as far as pays. */
    public <R> Pipeline<R> pipeline(Iterator<? extends Callable<R>> jobs) {
        return new Pipeline<>(jobs, this == HIGH);
    }
}
