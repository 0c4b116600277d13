package dev.winnow.cli.command;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C and SIGTERM into a request that a job can honour before the JVM ends. */
public final class Interruption {
    private static final int GRACE_SECONDS = 10;

    private final CountDownLatch commandEnded = new CountDownLatch(1);
    private volatile boolean requested;
    private boolean deferred;

    /** Until this is called, a signal ends the process at once, which is right for a command that only reads. */
    public void defer() {
        if (!deferred) {
            deferred = true;
            Runtime.getRuntime().addShutdownHook(new Thread(this::requestAndWait, "winnow-interruption"));
        }
    }

    public void request() {
        requested = true;
    }

    public boolean isRequested() {
        return requested;
    }

    public void commandEnded() {
        commandEnded.countDown();
    }

    private void requestAndWait() {
        request();
        try {
            // Giving up is safe too: an index file appears whole or not at all.
            commandEnded.await(GRACE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
