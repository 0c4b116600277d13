package dev.winnow.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds back what this thread logs until it is closed, so that a server can send its answer first. */
public final class Postponement implements AutoCloseable {
    private static final Map<Thread, Postponement> OPEN = new ConcurrentHashMap<>();

    private final List<Runnable> writes = new ArrayList<>();

    private Postponement() {}

    public static Postponement begin() {
        Postponement postponement = new Postponement();
        OPEN.put(Thread.currentThread(), postponement);
        return postponement;
    }

    static void runOrHold(Runnable write) {
        Postponement open = OPEN.get(Thread.currentThread());
        if (open == null) {
            write.run();
        } else {
            open.hold(write);
        }
    }

    /** For a reader of the log, which must see every query that has been answered. */
    static void catchUp() {
        OPEN.values().forEach(Postponement::flush);
    }

    private synchronized void hold(Runnable write) {
        writes.add(write);
    }

    private synchronized void flush() {
        writes.forEach(Runnable::run);
        writes.clear();
    }

    @Override
    public void close() {
        try {
            flush();
        } finally {
            OPEN.remove(Thread.currentThread());
        }
    }
}
