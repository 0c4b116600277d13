package dev.winnow.spi.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.concurrent.CancellationException;

/** Puts low-level failures into words. */
public final class IoFailures {
    private static final int LONGEST_REASON = 200;

    private IoFailures() {}

    /**
     * The cause, as the end of a sentence.
     *
     * @throws CancellationException if the thread was interrupted, which closes files and says nothing about them
     */
    public static String reason(Exception failure) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (failure instanceof NotDirectoryException || failure instanceof FileAlreadyExistsException) {
            return "it is not a directory";
        }
        if (failure instanceof FileSystemLoopException) {
            return "its directories or links nest without end";
        }
        String message = failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
        if (message == null || !(failure instanceof IOException)) {
            return "its contents are damaged";
        }
        String line = message.lines().findFirst().orElse("").replaceAll("\\.$", "");
        return line.substring(0, Math.min(line.length(), LONGEST_REASON));
    }
}
