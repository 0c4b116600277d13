package dev.winnow.cli.serve;

import java.time.Duration;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ConcurrentHashMap;

/** Interrupts a thread that is late. That stops a query, and closes the connection of a write that nobody reads. */
final class Deadlines implements AutoCloseable {
    private final Map<Thread, Deadline> open = new ConcurrentHashMap<>();
    private final Timer timer = new Timer("winnow-deadlines", true);

    /** For one thread, which has one at a time. */
    final class Deadline implements AutoCloseable {
        private final long due;
        private volatile boolean missed;

        private Deadline(Duration patience) {
            due = System.nanoTime() + patience.toNanos();
        }

        boolean wasMissed() {
            return missed;
        }

        private Deadline enforceOn(Thread thread) {
            if (System.nanoTime() - due > 0) {
                missed = true;
                thread.interrupt();
            }
            return this;
        }

        @Override
        public void close() {
            // The map lets no interrupt come after this.
            open.remove(Thread.currentThread());
            if (missed) {
                Thread.interrupted();
            }
        }
    }

    Deadlines() {
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        for (Thread thread : open.keySet()) {
                            open.computeIfPresent(thread, (unused, deadline) -> deadline.enforceOn(thread));
                        }
                    }
                },
                250,
                250);
    }

    Deadline start(Duration patience) {
        Deadline deadline = new Deadline(patience);
        open.put(Thread.currentThread(), deadline);
        return deadline;
    }

    @Override
    public void close() {
        timer.cancel();
    }
}
