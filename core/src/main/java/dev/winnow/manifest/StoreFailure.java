package dev.winnow.manifest;

import dev.winnow.WinnowException;
import dev.winnow.spi.storage.IoFailures;
import dev.winnow.spi.storage.UnreachableException;

/** A remote store is out of reach. Unlike a file that cannot be read, that ends whatever job meets it. */
public final class StoreFailure extends WinnowException {
    private static final long serialVersionUID = 1L;

    /** The action is a verb and its object. */
    public StoreFailure(String action, UnreachableException cause) {
        super(
                "Cannot " + action + ": " + IoFailures.reason(cause)
                        + ". Check the store and its settings, and try again.",
                cause);
    }
}
