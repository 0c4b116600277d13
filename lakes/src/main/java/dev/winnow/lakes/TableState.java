package dev.winnow.lakes;

import dev.winnow.TableVersion;
import dev.winnow.spi.data.Field;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a log resolves to.
 *
 * @param commit the log's newest {@linkplain TableLog#commit commit} when this was read
 * @param needsIds whether a file must have field ids
 * @param withDefaults the ids of the fields that have a default for the files that lack them
 * @param files by their paths in the storage
 */
public record TableState(
        @Nullable String commit,
        Field schema,
        boolean needsIds,
        Set<Integer> withDefaults,
        Map<String, LoggedFile> files,
        Optional<TableVersion> version) {}
