package dev.winnow.trino.scan;

import dev.winnow.trino.filter.ColumnMatching;
import dev.winnow.trino.filter.Reader;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How a connector reads one table in one query. One thread at a time uses it. */
public interface ConnectorScan {
    /** What its readers skip by. The engine applies it to the rows again. */
    TupleDomain<ColumnHandle> predicate();

    ConnectorTableHandle withoutPredicate();

    FilePart part(ConnectorSplit split);

    /** The ways in which its readers may find the table's columns. There is at least one. */
    List<ColumnMatching> matchings();

    /** Empty if the index cannot speak for these columns of the split. */
    Optional<Reader> reader(ConnectorSplit split, Set<ColumnHandle> tested);

    /** The same split with other bytes of its file. */
    ConnectorSplit narrow(ConnectorSplit split, long start, long length);

    /** Whether the connector gives every row of the split, in order, if it has no predicate. */
    boolean givesEveryRow(ConnectorSplit split);

    /** A split's few matching rows, as the connector would give them. Empty if it must read them itself. */
    Optional<ConnectorPageSource> fetch(SplitRead read, MatchFetcher matches) throws IOException;
}
