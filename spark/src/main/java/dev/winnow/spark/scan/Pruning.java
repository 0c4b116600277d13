package dev.winnow.spark.scan;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the index has left of one scan. It is made on the driver when the scan starts. */
interface Pruning {
    /** The work that is left in each partition, in bytes; null if that is not known. */
    @Nullable
    List<Double> costs();

    Duration time();

    ScanReport report();
}
