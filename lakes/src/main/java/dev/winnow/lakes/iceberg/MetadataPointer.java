package dev.winnow.lakes.iceberg;

import dev.winnow.lakes.LakeStorage;
import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.TableMetadata;

/** Knows which metadata file is a table's current one. One thread at a time uses it. */
interface MetadataPointer {
    TableMetadata current() throws IOException;

    /** The table's files, given some version of its metadata. */
    LakeStorage storage(TableMetadata metadata);

    default Map<String, String> settings() {
        return Map.of();
    }
}
