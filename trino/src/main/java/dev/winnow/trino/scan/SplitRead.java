package dev.winnow.trino.scan;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import java.util.List;
import java.util.Optional;

/** What a worker is asked to read, and the connector's means of reading it. */
public record SplitRead(
        ConnectorPageSourceProvider provider,
        ConnectorTransactionHandle transaction,
        ConnectorSession session,
        ConnectorSplit split,
        ConnectorTableHandle table,
        Optional<ConnectorTableCredentials> credentials,
        List<ColumnHandle> columns,
        DynamicFilter joinKeys,
        MemoryContext memory) {
    public ConnectorPageSource open() {
        return openWith(provider);
    }

    public ConnectorPageSource openWith(ConnectorPageSourceProvider other) {
        return other.createPageSource(
                transaction, session, split, table, credentials, columns, OwnColumns.of(joinKeys), memory);
    }

    public SplitRead of(ConnectorSplit part) {
        return new SplitRead(provider, transaction, session, part, table, credentials, columns, joinKeys, memory);
    }

    public SplitRead withColumns(List<ColumnHandle> others) {
        return new SplitRead(provider, transaction, session, split, table, credentials, others, joinKeys, memory);
    }

    /** The reader then skips no row by a predicate. */
    public SplitRead unfiltered(ConnectorScan scan) {
        return new SplitRead(
                provider,
                transaction,
                session,
                split,
                scan.withoutPredicate(),
                credentials,
                columns,
                DynamicFilter.EMPTY,
                memory);
    }
}
