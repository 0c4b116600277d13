package dev.winnow.trino.scan;

import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.filter.StoredColumn;
import io.trino.filesystem.Location;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.plugin.hive.AcidInfo;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HivePageSourceFactory;
import io.trino.plugin.hive.Schema;
import io.trino.plugin.hive.acid.AcidTransaction;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A split's few matching rows, fetched with the core's readers. Trino's decode thousands of rows of every column around
 * each match, however few match.
 */
record FetchedPages(List<HiveColumnHandle> columns, List<Page> pages) implements HivePageSourceFactory {

    /**
     * Empty if too many of the planned rows match, or Trino would convert one of the columns.
     *
     * @param columns those that are read from the file
     */
    static Optional<FetchedPages> fetch(
            Storage table,
            FileIdentity file,
            RowRanges planned,
            Reader reader,
            Filter filter,
            List<HiveColumnHandle> columns) {
        Field schema = new RowFinder(table, List.of()).schema(file);
        List<StoredColumn> stored = columns.stream()
                .filter(HiveColumnHandle::isBaseColumn)
                .flatMap(column -> reader.find(schema, column).stream())
                .filter(Blocks::canConvert)
                .toList();
        if (stored.size() < columns.size()) {
            return Optional.empty();
        }
        RowFinder finder = new RowFinder(table, List.of(filter.predicate(reader, schema)));

        List<Integer> positions = stored.stream()
                .map(column -> schema.children().indexOf(column.stored()))
                .toList();
        return finder.few(file, planned)
                .flatMap(few -> pages(stored, finder.fetch(few, few.rows(), positions)))
                .map(pages -> new FetchedPages(columns, pages));
    }

    private static Optional<List<Page>> pages(List<StoredColumn> columns, List<RowFinder.Batch> batches) {
        List<Page> pages = new ArrayList<>();
        for (RowFinder.Batch batch : batches) {
            Block[] blocks = new Block[columns.size()];
            for (int i = 0; i < blocks.length; i++) {
                Optional<Block> block =
                        Blocks.of(columns.get(i), batch.vectors().get(i));
                if (block.isEmpty()) {
                    return Optional.empty();
                }
                blocks[i] = block.get();
            }
            pages.add(new Page(batch.size(), blocks));
        }
        return Optional.of(pages);
    }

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
        List<Integer> indexes =
                columns.stream().map(HiveColumnHandle::getBaseHiveColumnIndex).toList();
        int[] channels = wanted.stream()
                .mapToInt(column -> indexes.indexOf(column.getBaseHiveColumnIndex()))
                .toArray();
        long rows = pages.stream().mapToLong(Page::getPositionCount).sum();
        return Optional.of(
                new FixedPageSource(
                        pages.stream().map(page -> page.getColumns(channels)).toList()) {
                    @Override
                    public Metrics getMetrics() {
                        return new Metrics(Map.of("Winnow rows fetched", new LongCount(rows)));
                    }
                });
    }
}
