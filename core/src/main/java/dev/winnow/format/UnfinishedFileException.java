package dev.winnow.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file begins like data and has no footer, which a writer adds last. */
public final class UnfinishedFileException extends IOException {
    private static final long serialVersionUID = 1L;

    public UnfinishedFileException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
