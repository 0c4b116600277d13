package dev.winnow.spi.storage;

import java.io.IOException;

/** An object is in a storage class from which it must be restored before anyone can read it. */
public final class ArchivedException extends IOException {
    private static final long serialVersionUID = 1L;

    public ArchivedException() {
        super("it is archived");
    }
}
