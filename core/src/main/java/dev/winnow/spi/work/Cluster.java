package dev.winnow.spi.work;

import java.io.IOException;
import java.util.List;

/** Other processes that reach the same data and index, and can do a share of a build or of a long probe. */
public interface Cluster {
    /** How many tasks can run at once. */
    int slots();

    /** The most lookups of a key in a segment that are quicker in this process than as a job. */
    long maxLocalProbes();

    /**
     * Hands each task to {@code TableIndex.runTask} in some process, and returns the results in the tasks' order. A task
     * may be run again, or twice at once: that only covers some rows twice, until the next build drops the spare segment.
     *
     * @param step what the tasks do, in words
     */
    List<byte[]> run(String step, List<byte[]> tasks) throws IOException;
}
