package dev.winnow.trino.scan;

import dev.winnow.data.Field;
import dev.winnow.data.RowRanges;
import dev.winnow.engine.FilePlan;
import dev.winnow.engine.RowFinder;
import dev.winnow.format.DataFile;
import dev.winnow.manifest.DataFiles;
import dev.winnow.storage.FileIdentity;
import dev.winnow.storage.Storage;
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
record FewRows(List<HiveColumnHandle> columns, List<Page> pages) implements HivePageSourceFactory {
    /** They are held in memory. */
    private static final int MAX_ROWS = 4_096;

    /** With more than one match in so many rows, and a handful, Trino's readers are as quick. */
    private static final int ROWS_PER_MATCH = 256;

    private static final int HANDFUL = 64;

    /** Where many rows match, this much is decoded in vain. */
    private static final int TRIAL_ROWS = 50_000;

    /**
     * Empty if too many of the planned rows match, or Trino would convert one of the columns.
     *
     * @param columns those that are read from the file
     */
    static Optional<FewRows> fetch(
            Storage table,
            FileIdentity file,
            RowRanges planned,
            Reader reader,
            Filter filter,
            List<HiveColumnHandle> columns) {
        DataFile footer = new DataFiles(table, null).read(file, (_, parsed) -> parsed);
        Field schema = footer.schema();
        List<StoredColumn> stored = columns.stream()
                .filter(HiveColumnHandle::isBaseColumn)
                .flatMap(column -> reader.find(schema, column).stream())
                .filter(Blocks::canConvert)
                .toList();
        if (stored.size() < columns.size()) {
            return Optional.empty();
        }
        RowFinder finder = new RowFinder(table, List.of(filter.predicate(reader, schema)));
        FilePlan plan = new FilePlan(file, footer.groupStarts(), planned, 0);
        RowRanges trial = planned.slice(0, planned.start(0) + TRIAL_ROWS);
        RowRanges matches = finder.rows(plan, trial);
        if (!areFew(matches, trial)) {
            return Optional.empty();
        }
        if (!trial.equals(planned)) {
            matches = matches.union(finder.rows(plan, planned.minus(trial)));
        }
        if (!areFew(matches, planned)) {
            return Optional.empty();
        }
        List<Integer> positions = stored.stream()
                .map(column -> schema.children().indexOf(column.stored()))
                .toList();
        return pages(stored, finder.fetch(plan, matches, positions)).map(pages -> new FewRows(columns, pages));
    }

    private static boolean areFew(RowRanges matches, RowRanges tried) {
        return matches.rowCount() <= Math.min(MAX_ROWS, HANDFUL + tried.rowCount() / ROWS_PER_MATCH);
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
