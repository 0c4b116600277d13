package dev.winnow.trino.scan;

import com.google.common.base.Suppliers;
import dev.winnow.Predicate;
import dev.winnow.spi.FilePlan;
import dev.winnow.spi.RowFinder;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.trino.filter.ComputedColumn;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.filter.SplitFormat;
import dev.winnow.trino.storage.TableAccess;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.hive.TransformConnectorPageSource;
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
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a narrowed split as a few rows or as several of the connector's, and hands every other split to it. */
public final class NarrowingPageSourceProvider implements ConnectorPageSourceProvider {
    private static final Logger LOG = Logger.get(NarrowingPageSourceProvider.class);

    private final ConnectorPageSourceProvider connector;
    private final Dialect dialect;
    private final TrinoStorages storages;
    private final RowGroups rowGroups;

    public NarrowingPageSourceProvider(
            ConnectorPageSourceProvider connector, Dialect dialect, TrinoStorages storages, RowGroups rowGroups) {
        this.connector = connector;
        this.dialect = dialect;
        this.storages = storages;
        this.rowGroups = rowGroups;
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter joinKeys,
            MemoryContext memory) {
        SplitRead read = new SplitRead(
                connector,
                transaction,
                session,
                NarrowedSplit.unwrap(split),
                table,
                credentials,
                columns,
                joinKeys,
                memory);
        if (columns.stream().allMatch(OwnColumns::isOwn)) {
            return open(split, read);
        }
        List<ColumnHandle> bases =
                columns.stream().map(ComputedColumn::baseOf).distinct().toList();
        TransformConnectorPageSource.Builder transforms = TransformConnectorPageSource.builder();
        for (ColumnHandle column : columns) {
            transforms.column(
                    bases.indexOf(ComputedColumn.baseOf(column)),
                    column instanceof ComputedColumn computed ? Optional.of(computed::compute) : Optional.empty());
        }
        return transforms.build(open(split, read.withColumns(bases)));
    }

    private ConnectorPageSource open(ConnectorSplit split, SplitRead read) {
        return split instanceof NarrowedSplit narrowed ? narrow(narrowed, read).orElseGet(read::open) : read.open();
    }

    /** Empty if the plan does not hold for the file as it is now. */
    private Optional<ConnectorPageSource> narrow(NarrowedSplit split, SplitRead read) {
        try {
            ConnectorScan scan = dialect.scan(read.session(), read.table());
            TableAccess table = new TableAccess(
                    read.session().getIdentity(), split.table(), Suppliers.memoize(() -> dialect.fileSystem(read)));
            FilePlan plan = split.filePlan();
            FilePart part = scan.part(read.split());
            Reader reader = scan.reader(read.split(), Set.of()).orElseThrow();
            Supplier<Optional<List<Run>>> runs = Suppliers.memoize(() -> runs(table, part, plan, reader.format()));
            // Reading the footer with Trino's code takes longer than fetching a row.
            Optional<RowRanges> planned = part.isWhole(reader.format())
                    ? Optional.of(plan.rows())
                    : runs.get().map(all -> all.stream().map(Run::rows).reduce(RowRanges.NONE, RowRanges::union));
            Optional<ConnectorPageSource> few = planned.filter(rows ->
                            split.fewMatches() && !rows.isEmpty() && PruningProperties.fetchesRows(read.session()))
                    .flatMap(rows -> fetch(scan, read, table, plan, rows, split.predicate()));
            if (few.isPresent() || !new RowFinder(storages.data(table), List.of()).isCurrent(plan)) {
                return few;
            }
            return runs.get()
                    .map(all -> new NarrowedPageSource(
                            all,
                            run -> scan.givesEveryRow(read.split())
                                    && Run.isSparse(run.rows().rowCount(), run.endRow() - run.firstRow()),
                            (run, counted) -> (counted ? read.unfiltered(scan) : read)
                                    .of(scan.narrow(read.split(), run.start(), run.end() - run.start()))
                                    .open()));
        } catch (IOException | RuntimeException e) {
            // If the file cannot be read, the connector says so in its own words.
            LOG.debug(e, "Reading all of %s", read.split());
            return Optional.empty();
        }
    }

    private Optional<List<Run>> runs(TableAccess table, FilePart part, FilePlan plan, SplitFormat format) {
        try {
            TrinoInputFile file = table.files().get().newInputFile(Location.of(part.location()), part.fileSize());
            return Run.in(part, plan, rowGroups.of(format, file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<ConnectorPageSource> fetch(
            ConnectorScan scan, SplitRead read, TableAccess table, FilePlan plan, RowRanges rows, Predicate sent) {
        try {
            Filter filter =
                    dialect.filter(scan.predicate().intersect(read.joinKeys().getCurrentPredicate()));
            Set<ColumnHandle> needed = Stream.concat(
                            filter.columns(), read.columns().stream().filter(dialect::isStored))
                    .collect(Collectors.toSet());
            Optional<Reader> reader = scan.reader(read.split(), needed);
            return reader.isEmpty()
                    ? Optional.empty()
                    : scan.fetch(
                            read,
                            new MatchFetcher(
                                    storages.data(table),
                                    storages.index(table),
                                    plan,
                                    rows,
                                    reader.get(),
                                    schema ->
                                            new Predicate.And(List.of(sent, filter.predicate(reader.get(), schema)))));
        } catch (IOException | RuntimeException e) {
            LOG.debug(e, "Leaving %s to Trino's reader", read.split());
            return Optional.empty();
        }
    }

    @Override
    public long getMemoryUsage() {
        return connector.getMemoryUsage();
    }
}
