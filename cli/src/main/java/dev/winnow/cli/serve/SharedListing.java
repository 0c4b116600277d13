package dev.winnow.cli.serve;

import dev.winnow.Snapshot;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets requests that wait together share one listing of a table, which began after they all arrived. Thread-safe. */
final class SharedListing {
    private final Supplier<Snapshot> list;
    private final ReentrantLock listing = new ReentrantLock();
    private volatile @Nullable Listed latest;

    private record Listed(long began, Snapshot snapshot) {}

    SharedListing(Supplier<Snapshot> list) {
        this.list = list;
    }

    /** A snapshot that has every change made before this {@link System#nanoTime}. */
    Snapshot after(long arrival) {
        Listed known = latest;
        if (known != null && known.began - arrival > 0) {
            return known.snapshot;
        }
        try {
            listing.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        try {
            known = latest;
            if (known == null || known.began - arrival <= 0) {
                known = new Listed(System.nanoTime(), list.get());
                latest = known;
            }
            return known.snapshot;
        } finally {
            listing.unlock();
        }
    }
}
