package dev.winnow.index;

import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.work.Cluster;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.SerializationUtils;

/** Work on a table and its index that another process can do. Tasks and results travel as bytes. */
@FunctionalInterface
public interface ClusterTask<R extends Serializable> extends Serializable {
    /** The slots say how many tasks share this process's heap. */
    R run(Storage data, IndexStore index, int slots, BooleanSupplier cancelled) throws IOException;

    static <R extends Serializable> List<R> runAll(
            Cluster cluster, String step, List<? extends ClusterTask<R>> tasks, Class<R> result) throws IOException {
        return cluster
                .run(step, tasks.stream().map(SerializationUtils::serialize).toList())
                .stream()
                .map(bytes -> result.cast(SerializationUtils.deserialize(bytes)))
                .toList();
    }
}
