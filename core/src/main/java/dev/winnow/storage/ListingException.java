package dev.winnow.storage;

import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;

/** A listing has met something that may hide files, and that only the user can mend. */
public final class ListingException extends FileSystemException {
    private static final long serialVersionUID = 1L;

    private final String remedy;

    /** The file is null if the whole tree is meant. The remedy is a sentence without its full stop. */
    ListingException(@Nullable String file, String reason, String remedy) {
        super(file, null, reason);
        this.remedy = remedy;
    }

    public String remedy() {
        return remedy;
    }
}
