package dev.winnow;

import java.util.List;

/**
 * A table's size and its indexes.
 *
 * @param bytes the size of the data files
 * @param zoneMapFiles the present data files that the zone maps cover
 * @param seekPointFiles those that were searched for seek points
 */
public record TableStatus(
        long files,
        long rows,
        long bytes,
        long zoneMapBytes,
        long zoneMapFiles,
        long seekPointBytes,
        long seekPointFiles,
        List<IndexStatus> indexes) {}
