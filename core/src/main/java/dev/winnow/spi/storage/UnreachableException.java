package dev.winnow.spi.storage;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A remote store still fails after its client's retries. That says nothing about any file in it. */
public final class UnreachableException extends IOException {
    private static final long serialVersionUID = 1L;

    /** The reason reads as the end of a sentence, and holds no credentials. */
    public UnreachableException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
