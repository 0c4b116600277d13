package dev.winnow.cli.serve;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A share of something scarce, which requests hold while they are served. Thread-safe. */
final class Allowance {
    private final int total;
    private final Semaphore left;
    private final String refusal;

    interface Held extends AutoCloseable {
        @Override
        void close();
    }

    Allowance(int total, String refusal) {
        this.total = total;
        this.refusal = refusal;
        left = new Semaphore(total);
    }

    /** Refuses the request if this much does not come free in time. */
    Held take(long amount, Duration patience) {
        int taken = (int) Math.min(total, amount);
        try {
            if (left.tryAcquire(taken, patience.toNanos(), TimeUnit.NANOSECONDS)) {
                return () -> left.release(taken);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Refusal(503, refusal + " Try again shortly.");
    }
}
