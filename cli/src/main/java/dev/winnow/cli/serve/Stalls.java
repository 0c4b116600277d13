package dev.winnow.cli.serve;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ConcurrentHashMap;

/** Ends a write that a client has not read for too long, by interrupting it, which closes its connection. */
final class Stalls implements AutoCloseable {
    private final Map<Thread, Long> deadlines = new ConcurrentHashMap<>();
    private final Timer timer = new Timer("winnow-stalls", true);

    interface Write {
        void run() throws IOException;
    }

    Stalls() {
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        deadlines
                                .keySet()
                                .forEach(thread -> deadlines.computeIfPresent(thread, Stalls::interruptIfLate));
                    }
                },
                1_000,
                1_000);
    }

    private static long interruptIfLate(Thread thread, long deadline) {
        if (System.nanoTime() - deadline > 0) {
            thread.interrupt();
        }
        return deadline;
    }

    void watch(Duration patience, Write write) throws IOException {
        deadlines.put(Thread.currentThread(), System.nanoTime() + patience.toNanos());
        try {
            write.run();
        } finally {
            deadlines.remove(Thread.currentThread());
        }
    }

    @Override
    public void close() {
        timer.cancel();
    }
}
