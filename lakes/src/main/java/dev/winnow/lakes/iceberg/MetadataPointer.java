package dev.winnow.lakes.iceberg;

import dev.winnow.lakes.LakeStorage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;

/** Knows which metadata file is a table's current one. One thread at a time uses it. */
interface MetadataPointer {
    /** Asks anew. See {@link dev.winnow.lakes.TableLog#commit}. */
    String commit() throws IOException;

    /** That of the commit that was named last. The methods below also need one to have been named. */
    TableMetadata metadata() throws IOException;

    /** The table's files, if they are in the usual folder, which the log may call by other names. */
    LakeStorage usualStorage(List<String> otherNames);

    /** The table's files, wherever its metadata says that they are. */
    LakeStorage storage() throws IOException;

    default Map<String, String> settings() {
        return Map.of();
    }
}
