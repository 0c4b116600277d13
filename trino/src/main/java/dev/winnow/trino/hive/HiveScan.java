package dev.winnow.trino.hive;

import dev.winnow.trino.filter.ColumnMatching;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.filter.SplitFormat;
import dev.winnow.trino.scan.ConnectorScan;
import dev.winnow.trino.scan.FilePart;
import dev.winnow.trino.scan.MatchFetcher;
import dev.winnow.trino.scan.SplitRead;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveConfig;
import io.trino.plugin.hive.HivePageSourceProvider;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.HiveSplit;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A scan of the Hive connector. */
final class HiveScan implements ConnectorScan {
    private final ConnectorSession session;
    private final HiveTableHandle table;
    private final TypeManager types;
    private final HiveConfig config;
    private final Map<String, Optional<Reader>> bySerde = new HashMap<>();

    HiveScan(ConnectorSession session, HiveTableHandle table, TypeManager types, HiveConfig config) {
        this.session = session;
        this.table = table;
        this.types = types;
        this.config = config;
    }

    static Reader reader(SplitFormat format, ConnectorSession session, HiveConfig config) {
        return new Reader(
                format,
                HiveColumns.of(format, session),
                config.getParquetDateTimeZone(),
                format == SplitFormat.PARQUET && HiveSessionProperties.isParquetIgnoreStatistics(session));
    }

    @Override
    public TupleDomain<ColumnHandle> predicate() {
        return table.getCompactEffectivePredicate().transformKeys(ColumnHandle.class::cast);
    }

    @Override
    public ConnectorTableHandle withoutPredicate() {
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

    @Override
    public FilePart part(ConnectorSplit split) {
        HiveSplit hive = (HiveSplit) split;
        return new FilePart(hive.getPath(), hive.getEstimatedFileSize(), hive.getStart(), hive.getLength());
    }

    @Override
    public List<ColumnMatching> matchings() {
        return Stream.of(SplitFormat.values())
                .<ColumnMatching>map(format -> HiveColumns.of(format, session))
                .distinct()
                .toList();
    }

    @Override
    public Optional<Reader> reader(ConnectorSplit split, Set<ColumnHandle> tested) {
        HiveSplit hive = (HiveSplit) split;
        // A partition that declares another type has its values converted twice.
        boolean coerced = !hive.getHiveColumnCoercions().isEmpty()
                && tested.stream()
                        .anyMatch(column -> hive.getHiveColumnCoercions()
                                .containsKey(((HiveColumnHandle) column).getBaseHiveColumnIndex()));
        return coerced || hive.getAcidInfo().isPresent()
                ? Optional.empty()
                : bySerde.computeIfAbsent(
                        hive.getSchema().serializationLibraryName(),
                        serde -> HiveColumns.format(serde).map(format -> reader(format, session, config)));
    }

    @Override
    public ConnectorSplit narrow(ConnectorSplit split, long start, long length) {
        HiveSplit hive = (HiveSplit) split;
        return new HiveSplit(
                hive.getPartitionName(),
                hive.getPath(),
                start,
                length,
                hive.getEstimatedFileSize(),
                hive.getFileModifiedTime(),
                hive.getSchema(),
                hive.getPartitionKeys(),
                hive.getReadBucketNumber(),
                hive.getTableBucketNumber(),
                hive.isForceLocalScheduling(),
                hive.getHiveColumnCoercions(),
                hive.getBucketConversion(),
                hive.getBucketValidation(),
                hive.getAcidInfo(),
                hive.getSplitWeight());
    }

    /** With a conversion, the rows of other buckets are left out. */
    @Override
    public boolean givesEveryRow(ConnectorSplit split) {
        return ((HiveSplit) split).getBucketConversion().isEmpty();
    }

    @Override
    public Optional<ConnectorPageSource> fetch(SplitRead read, MatchFetcher matches) {
        List<ColumnHandle> stored =
                read.columns().stream().filter(HiveColumns::isStored).toList();
        boolean asStored = givesEveryRow(read.split())
                && ((HiveSplit) read.split()).getHiveColumnCoercions().isEmpty();
        if (!asStored || !stored.stream().allMatch(matches::canFetch)) {
            return Optional.empty();
        }
        // The Hive connector still adds the partition values and hidden columns, and checks the bucket.
        return matches.fetch(stored)
                .map(few -> read.openWith(
                        new HivePageSourceProvider(types, config, Set.of(new FetchedPages(stored, few.values())))));
    }
}
