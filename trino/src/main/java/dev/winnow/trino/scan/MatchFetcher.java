package dev.winnow.trino.scan;

import dev.winnow.Predicate;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.data.Vector;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.filter.StoredColumn;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.metrics.Metrics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Fetches a split's few matching rows with the core's readers. Trino's decode thousands of rows of every column around
 * each match, however few match.
 */
public final class MatchFetcher {
    private final FilePlan plan;
    private final RowRanges planned;
    private final Reader reader;
    private final Field schema;
    private final RowFinder finder;

    /** Some rows of a file, with their values. */
    public record Matches(RowRanges rows, Page values) {}

    MatchFetcher(
            Storage table,
            Storage index,
            FilePlan plan,
            RowRanges planned,
            Reader reader,
            Function<Field, Predicate> filter) {
        this.plan = plan;
        this.planned = planned;
        this.reader = reader;
        schema = new RowFinder(table, List.of()).schema(plan.identity());
        finder = new RowFinder(table, index, List.of(filter.apply(schema)));
    }

    /** Whether it is a whole column of the file, whose values Trino shows as they are stored. */
    public boolean canFetch(ColumnHandle column) {
        return reader.find(schema, column)
                .filter(stored -> stored.path().steps().size() == 1 && Blocks.canConvert(stored))
                .isPresent();
    }

    /** Empty if too many of the planned rows match, or Trino would change one of the values. */
    public Optional<Matches> fetch(List<ColumnHandle> columns) {
        List<StoredColumn> stored = columns.stream()
                .map(column -> reader.find(schema, column).orElseThrow())
                .toList();
        List<Integer> positions = stored.stream()
                .map(column -> schema.children().indexOf(column.stored()))
                .toList();
        return finder.few(plan, planned, positions)
                .flatMap(few -> page(stored, few).map(page -> new Matches(few.rows(), page)));
    }

    private static Optional<Page> page(List<StoredColumn> columns, RowFinder.Found few) {
        Block[] blocks = new Block[columns.size()];
        for (int i = 0; i < blocks.length; i++) {
            int column = i;
            List<Vector> vectors = few.values().orElseThrow().stream()
                    .map(batch -> batch.vectors().get(column))
                    .toList();
            Optional<Block> block = Blocks.of(columns.get(i), vectors);
            if (block.isEmpty()) {
                return Optional.empty();
            }
            blocks[i] = block.get();
        }
        return Optional.of(new Page(Math.toIntExact(few.rows().rowCount()), blocks));
    }

    /** Gives pages that were made from fetched rows. */
    public static ConnectorPageSource source(List<Page> pages) {
        long rows = pages.stream().mapToLong(Page::getPositionCount).sum();
        return new FixedPageSource(
                pages.stream().filter(page -> page.getPositionCount() > 0).toList()) {
            @Override
            public Metrics getMetrics() {
                return new Metrics(Map.of("Winnow rows fetched", new LongCount(rows)));
            }
        };
    }
}
