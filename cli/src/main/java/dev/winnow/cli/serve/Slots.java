package dev.winnow.cli.serve;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Bounds how many requests are worked on, how many wait, and how long each may take. The work stays on the thread that
 * read the request, since handing it over and back takes as long as a lookup. Thread-safe.
 */
final class Slots {
    private final Semaphore free;
    private final int mostAdmitted;
    private final AtomicInteger admitted = new AtomicInteger();
    private final Duration patience;
    private final Deadlines deadlines;

    Slots(int running, int waiting, Duration patience, Deadlines deadlines) {
        free = new Semaphore(running, true);
        mostAdmitted = running + waiting;
        this.patience = patience;
        this.deadlines = deadlines;
    }

    <T> T run(Supplier<T> work) {
        try {
            if (admitted.incrementAndGet() > mostAdmitted) {
                throw new Refusal(503, "Too many requests are waiting. Try again shortly.");
            }
            return inTime(work);
        } finally {
            admitted.decrementAndGet();
        }
    }

    private <T> T inTime(Supplier<T> work) {
        try (Deadlines.Deadline deadline = deadlines.start(patience)) {
            try {
                return inTurn(work);
            } catch (RuntimeException failure) {
                if (deadline.wasMissed()) {
                    throw new Refusal(
                            504,
                            "The request took more than " + patience.toSeconds() + " s. Use the command line for it.");
                }
                throw failure;
            }
        }
    }

    private <T> T inTurn(Supplier<T> work) {
        try {
            free.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(503, "The server is stopping.");
        }
        try {
            return work.get();
        } finally {
            free.release();
        }
    }

    /** The requests that are worked on or wait. */
    int admitted() {
        return admitted.get();
    }
}
