package dev.winnow.lakes;

import dev.winnow.spi.storage.FileIdentity;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One table's log. One thread at a time uses it. Only {@link #read} may load the format's library for a table in a folder. */
public interface TableLog {
    LakeStorage storage();

    /** Names the newest commit, and none of another table, even in the same place. Null if that cannot be told. */
    @Nullable
    String commit() throws IOException;

    /** The state that is to be read, as of the commit that has just been named or of a later one. */
    TableState read(@Nullable String commit) throws IOException;

    /** See {@link dev.winnow.spi.source.TableSource#settings}. */
    default Map<String, String> settings() {
        return Map.of();
    }

    /** Names a commit by the file that made it. */
    static String nameOf(FileIdentity file) {
        return file.path() + " " + file.size() + " " + file.modified() + " " + file.version() + " " + file.fileId();
    }
}
