package dev.winnow.lakes;

import dev.winnow.TableVersion;
import dev.winnow.spi.data.Field;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** One table's log. One thread at a time uses it. */
public interface TableLog {
    LakeStorage storage();

    /** The state that is to be read. It is the very same object for as long as nothing has been committed. */
    State current() throws IOException;

    /** See {@link dev.winnow.spi.source.TableSource#settings}. */
    default Map<String, String> settings() {
        return Map.of();
    }

    /** The data files are keyed by their paths in the storage. */
    record State(Field schema, Map<String, LoggedFile> files, Optional<TableVersion> version) {}
}
