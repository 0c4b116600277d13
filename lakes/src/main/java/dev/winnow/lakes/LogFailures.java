package dev.winnow.lakes;

import dev.winnow.WinnowException;
import dev.winnow.spi.storage.IoFailures;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.concurrent.CancellationException;

/** Says in one line why a table cannot be read. */
public final class LogFailures {
    private LogFailures() {}

    /** Work on a log. */
    @FunctionalInterface
    public interface Step<T> {
        T run() throws IOException;
    }

    /** The formats' libraries throw all kinds of exceptions. */
    public static <T> T explain(String what, Step<T> step) {
        try {
            return step.run();
        } catch (IOException | RuntimeException failure) {
            throw explained(what, failure);
        }
    }

    public static RuntimeException explained(String what, Exception failure) {
        Exception reason = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof WinnowException || cause instanceof CancellationException) {
                return (RuntimeException) cause;
            }
            if (cause instanceof IOException io && !(reason instanceof IOException)) {
                reason = io;
            }
        }
        String file = reason instanceof FileSystemException about ? about.getFile() + ": " : "";
        return new WinnowException(
                "Cannot read " + what + ": " + file + firstLine(IoFailures.reason(reason))
                        + ". Check that the table's own engine can read it from here.",
                failure);
    }

    public static String firstLine(String message) {
        return message.strip().lines().findFirst().orElse("").replaceFirst("\\.$", "");
    }

    public static WinnowException unsupported(String what, String feature) {
        return new WinnowException(
                what + " has " + feature + ", which Winnow cannot read. Query it with the table's own engine.");
    }
}
