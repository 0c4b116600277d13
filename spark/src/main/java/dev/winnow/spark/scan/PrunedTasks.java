package dev.winnow.spark.scan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scan whose partitions pruning may have left without work. */
interface PrunedTasks {
    /** The work that is left in each partition, in bytes; null if the scan has not been pruned. */
    @Nullable
    List<Double> costs();
}
