package dev.winnow.trino.hive;

import dev.winnow.trino.scan.MatchFetcher;
import io.trino.filesystem.Location;
import io.trino.plugin.hive.AcidInfo;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HivePageSourceFactory;
import io.trino.plugin.hive.Schema;
import io.trino.plugin.hive.acid.AcidTransaction;
import io.trino.spi.Page;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A split's few matching rows, in the place of a file's reader. */
record FetchedPages(List<ColumnHandle> columns, Page page) implements HivePageSourceFactory {

    /** The rows as a reader of the file would give them, with the wanted columns in their order. */
    @Override
    public Optional<ConnectorPageSource> createPageSource(
            ConnectorSession session,
            Location path,
            long start,
            long length,
            long size,
            long modified,
            Schema schema,
            List<HiveColumnHandle> wanted,
            TupleDomain<HiveColumnHandle> predicate,
            Optional<AcidInfo> acid,
            OptionalInt bucket,
            boolean originalFile,
            AcidTransaction transaction,
            MemoryContext memory) {
        List<Integer> indexes = columns.stream()
                .map(column -> ((HiveColumnHandle) column).getBaseHiveColumnIndex())
                .toList();
        int[] channels = wanted.stream()
                .mapToInt(column -> indexes.indexOf(column.getBaseHiveColumnIndex()))
                .toArray();
        return Optional.of(MatchFetcher.source(List.of(page.getColumns(channels))));
    }
}
