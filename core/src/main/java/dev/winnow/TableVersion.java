package dev.winnow;

import java.time.Instant;

/**
 * Which commit of a table with a log is being read.
 *
 * @param kind what the format calls it, such as {@code Iceberg snapshot} or {@code Delta version}
 * @param id as {@link TableOptions#asOf} takes it
 */
public record TableVersion(String kind, String id, Instant committed) {}
