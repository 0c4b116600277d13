package dev.winnow.trino.storage;

import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.security.ConnectorIdentity;
import java.util.function.Supplier;

/**
 * A table's location, as one user reaches it.
 *
 * @param files reads the table, with the credentials that its catalog may have vended for it
 */
public record TableAccess(ConnectorIdentity user, String location, Supplier<TrinoFileSystem> files) {}
