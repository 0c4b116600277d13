package dev.winnow.spi.work;

import dev.winnow.work.Workers;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Lets an engine decide which threads decode and build. Without this, Winnow has one thread of its own for each core. */
public final class Threads {
    private Threads() {}

    /**
     * Calls Winnow with these threads, of which the calling one is the first. A build then also leaves most of the heap to
     * the engine. With a count of 1 and {@code Runnable::run}, all work stays on the calling thread.
     */
    public static <R> R using(Executor executor, int count, Supplier<R> call) {
        return Workers.using(executor, count, call);
    }
}
