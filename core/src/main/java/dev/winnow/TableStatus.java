package dev.winnow;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A table's size and its indexes.
 *
 * @param bytes the size of the data files
 * @param zoneMapFiles the present data files that the zone maps cover
 * @param seekPointFiles those that were searched for seek points
 * @param lastRefresh when a build or refresh last wrote to the index. One that finds nothing to do writes nothing
 * @param behindSince when the oldest of the files that some index lacks was written
 */
public record TableStatus(
        long files,
        long rows,
        long bytes,
        long zoneMapBytes,
        long zoneMapFiles,
        long seekPointBytes,
        long seekPointFiles,
        List<IndexStatus> indexes,
        Optional<Instant> lastRefresh,
        Optional<Instant> behindSince) {}
