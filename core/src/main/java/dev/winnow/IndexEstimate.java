package dev.winnow;

import java.time.Duration;

/**
 * The expected size and build time of an index.
 *
 * @param seekPointBytes the seek points that its build adds beside it. A table's indexes share them, so of several
 *     estimates only the first has any, and its time includes finding them
 */
public record IndexEstimate(String name, long bytes, Duration buildTime, long seekPointBytes) {}
