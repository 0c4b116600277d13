package dev.winnow.trino.scan;

import com.google.inject.Inject;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.filter.HiveFormat;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.base.metrics.FileFormatDataSourceStats;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HivePageSourceProvider;
import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.hive.orc.OrcReaderConfig;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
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
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a narrowed split as a few rows or as several of the Hive connector's, and hands every other split to it. */
public final class NarrowingPageSourceProvider implements ConnectorPageSourceProvider {
    private static final Logger LOG = Logger.get(NarrowingPageSourceProvider.class);

    private final ConnectorPageSourceProvider hive;
    private final TrinoFileSystemFactory fileSystems;
    private final TrinoStorages storages;
    private final TypeManager types;
    private final HiveConfig config;
    private final RowGroups rowGroups;

    @Inject
    NarrowingPageSourceProvider(
            ConnectorPageSourceProvider hive,
            TrinoFileSystemFactory fileSystems,
            TrinoStorages storages,
            TypeManager types,
            HiveConfig config,
            OrcReaderConfig orc,
            ParquetReaderConfig parquet,
            FileFormatDataSourceStats stats) {
        this.hive = hive;
        this.fileSystems = fileSystems;
        this.storages = storages;
        this.types = types;
        this.config = config;
        rowGroups = new RowGroups(orc.toOrcReaderOptions(), parquet.toParquetReaderOptions(), stats);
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
        HiveSplit whole = NarrowedSplit.unwrap(split);
        Optional<List<Run>> runs = split instanceof NarrowedSplit narrowed ? runs(session, narrowed) : Optional.empty();
        if (runs.isEmpty()) {
            return hive.createPageSource(transaction, session, whole, table, credentials, columns, joinKeys, memory);
        }
        Optional<FetchedPages> few =
                fewRows(session, (NarrowedSplit) split, runs.get(), (HiveTableHandle) table, columns, joinKeys);
        if (few.isPresent()) {
            // The Hive connector still adds the partition values and hidden columns, and checks the bucket.
            return new HivePageSourceProvider(types, config, Set.of(few.get()))
                    .createPageSource(transaction, session, whole, table, credentials, columns, joinKeys, memory);
        }
        // Rows can be counted only if the reader skips none: by a predicate, or because they are in another bucket.
        boolean countable = whole.getBucketConversion().isEmpty();
        return new NarrowedPageSource(
                runs.get(),
                run -> countable && Run.isSparse(run.rows().rowCount(), run.endRow() - run.firstRow()),
                (run, counted) -> hive.createPageSource(
                        transaction,
                        session,
                        run.of(whole),
                        counted ? withoutPredicate((HiveTableHandle) table) : table,
                        credentials,
                        columns,
                        counted ? DynamicFilter.EMPTY : joinKeys,
                        memory));
    }

    private Optional<FetchedPages> fewRows(
            ConnectorSession session,
            NarrowedSplit narrowed,
            List<Run> runs,
            HiveTableHandle table,
            List<ColumnHandle> columns,
            DynamicFilter joinKeys) {
        HiveSplit split = NarrowedSplit.unwrap(narrowed);
        boolean converted = split.getBucketConversion().isPresent()
                || !split.getHiveColumnCoercions().isEmpty();
        if (!narrowed.fewMatches() || runs.isEmpty() || converted || !PruningProperties.fetchesRows(session)) {
            return Optional.empty();
        }
        try {
            return FetchedPages.fetch(
                    storages.data(session.getIdentity(), narrowed.table()),
                    narrowed.file(),
                    runs.stream().map(Run::rows).reduce(RowRanges.NONE, RowRanges::union),
                    Reader.of(format(split), session, config),
                    Filter.of(table.getCompactEffectivePredicate()
                            .intersect(joinKeys.getCurrentPredicate().transformKeys(HiveColumnHandle.class::cast))),
                    columns.stream()
                            .map(HiveColumnHandle.class::cast)
                            .filter(Filter::isStored)
                            .toList());
        } catch (RuntimeException e) {
            LOG.debug(e, "Leaving %s to Trino's reader", split);
            return Optional.empty();
        }
    }

    private static HiveFormat format(HiveSplit split) {
        return HiveFormat.of(split.getSchema().serializationLibraryName()).orElseThrow();
    }

    /** Empty if the plan does not hold for the file as it is now. */
    private Optional<List<Run>> runs(ConnectorSession session, NarrowedSplit narrowed) {
        HiveSplit split = NarrowedSplit.unwrap(narrowed);
        try {
            Storage.Entry now = storages.data(session.getIdentity(), narrowed.table())
                    .stat(narrowed.file().path());
            if (now == null || !now.identity().equals(narrowed.file())) {
                return Optional.empty();
            }
            TrinoInputFile file = fileSystems
                    .create(session)
                    .newInputFile(
                            Location.of(split.getPath()),
                            split.getEstimatedFileSize(),
                            Instant.ofEpochMilli(split.getFileModifiedTime()));
            return Run.in(narrowed, rowGroups.of(format(split), file));
        } catch (IOException | RuntimeException e) {
            // If the file cannot be read, the Hive connector says so in its own words.
            LOG.debug(e, "Reading all of %s", split);
            return Optional.empty();
        }
    }

    /** The readers only skip by this predicate. The engine applies it to the rows again. */
    private static HiveTableHandle withoutPredicate(HiveTableHandle table) {
        return new HiveTableHandle(
                table.getSchemaName(),
                table.getTableName(),
                table.getPartitionColumns(),
                table.getDataColumns(),
                TupleDomain.all(),
                table.getEnforcedConstraint(),
                table.getTablePartitioning(),
                table.getBucketFilter(),
                table.getAnalyzePartitionValues(),
                table.getTransaction());
    }
}
