package dev.winnow.trino.iceberg;

import dev.winnow.trino.filter.ColumnMatching;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.filter.SplitFormat;
import dev.winnow.trino.scan.ConnectorScan;
import dev.winnow.trino.scan.FilePart;
import dev.winnow.trino.scan.MatchFetcher;
import dev.winnow.trino.scan.SplitRead;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergFileFormat;
import io.trino.plugin.iceberg.IcebergSessionProperties;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.IcebergUtil;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** A scan of the Iceberg connector. Deletes only take rows away, so what the index rules out stays ruled out. */
final class TrinoIcebergScan implements ConnectorScan {
    private final IcebergTableHandle table;
    private final TypeManager types;
    private final boolean ignoresStatistics;
    private final @Nullable NameMapping mapping;
    private final Map<Integer, Set<Integer>> identitiesBySpec = new HashMap<>();

    TrinoIcebergScan(ConnectorSession session, IcebergTableHandle table, TypeManager types) {
        this.table = table;
        this.types = types;
        ignoresStatistics = IcebergSessionProperties.isParquetIgnoreStatistics(session);
        mapping = table.getNameMappingJson().map(NameMappingParser::fromJson).orElse(null);
    }

    @Override
    public TupleDomain<ColumnHandle> predicate() {
        return table.getUnenforcedPredicate().transformKeys(ColumnHandle.class::cast);
    }

    @Override
    public ConnectorTableHandle withoutPredicate() {
        return new IcebergTableHandle(
                table.getSchemaName(),
                table.getTableName(),
                table.getTableType(),
                table.getSnapshotId(),
                table.getTableSchemaJson(),
                table.getSpecId(),
                table.getPartitionSpecJsons(),
                table.getFormatVersion(),
                TupleDomain.all(),
                table.getEnforcedPredicate(),
                table.getLimit(),
                table.getProjectedColumns(),
                table.getNameMappingJson(),
                table.getTableLocation(),
                table.getStorageProperties(),
                table.getTablePartitioning(),
                table.isRecordScannedFiles(),
                table.getMaxScannedFileSize(),
                table.getConstraintColumns(),
                table.getForAnalyze());
    }

    @Override
    public FilePart part(ConnectorSplit split) {
        IcebergSplit iceberg = (IcebergSplit) split;
        return new FilePart(iceberg.path(), iceberg.fileSize(), iceberg.start(), iceberg.length());
    }

    @Override
    public List<ColumnMatching> matchings() {
        return List.of(new IcebergColumns(mapping, Set.of()));
    }

    @Override
    public Optional<Reader> reader(ConnectorSplit split, Set<ColumnHandle> tested) {
        IcebergSplit iceberg = (IcebergSplit) split;
        boolean parquet = iceberg.fileFormat() == IcebergFileFormat.PARQUET;
        if (!(parquet || iceberg.fileFormat() == IcebergFileFormat.ORC)
                || iceberg.parquetFileDecryptionData().isPresent()) {
            return Optional.empty();
        }
        // Only the tested ones count, so that the files of all specs can usually be planned together.
        Set<Integer> supplied = new HashSet<>(identitiesBySpec.computeIfAbsent(iceberg.specId(), this::identities));
        supplied.removeIf(id -> tested.stream().noneMatch(column -> ((IcebergColumnHandle) column).getId() == id));
        return Optional.of(new Reader(
                parquet ? SplitFormat.PARQUET : SplitFormat.ORC,
                new IcebergColumns(mapping, supplied),
                DateTimeZone.UTC,
                parquet && ignoresStatistics));
    }

    private Set<Integer> identities(int spec) {
        return PartitionSpecParser.fromJson(
                        SchemaParser.fromJson(table.getTableSchemaJson()),
                        table.getPartitionSpecJsons().get(spec))
                .identitySourceIds();
    }

    /** The log's bounds go too, as the reader would take them for a predicate. */
    @Override
    public ConnectorSplit narrow(ConnectorSplit split, long start, long length) {
        IcebergSplit whole = (IcebergSplit) split;
        return new IcebergSplit(
                whole.path(),
                start,
                length,
                whole.fileSize(),
                whole.fileRecordCount(),
                whole.fileFormat(),
                whole.specId(),
                whole.partitionValues(),
                whole.deletes(),
                whole.splitWeight(),
                TupleDomain.all(),
                whole.affinityKey(),
                whole.dataSequenceNumber(),
                whole.fileFirstRowId(),
                whole.parquetFileDecryptionData());
    }

    @Override
    public boolean givesEveryRow(ConnectorSplit split) {
        return ((IcebergSplit) split).deletes().isEmpty();
    }

    /**
     * Trino's reader still says which rows are deleted, and gives whatever is not plainly stored: partition values,
     * defaults, hidden and nested columns. It decodes those only in the pages that hold a match.
     */
    @Override
    public Optional<ConnectorPageSource> fetch(SplitRead read, MatchFetcher fetcher) throws IOException {
        List<ColumnHandle> fetched =
                read.columns().stream().filter(fetcher::canFetch).toList();
        MatchFetcher.Matches matches = fetcher.fetch(fetched).orElse(null);
        if (matches == null) {
            return Optional.empty();
        }
        if (matches.rows().isEmpty() || (fetched.size() == read.columns().size() && givesEveryRow(read.split()))) {
            return Optional.of(MatchFetcher.source(List.of(matches.values())));
        }
        List<ColumnHandle> rest = new ArrayList<>(read.columns());
        rest.removeAll(fetched);
        rest.add(IcebergUtil.getColumnHandle(MetadataColumns.ROW_POSITION, types));
        List<ColumnHandle> joined =
                Stream.concat(fetched.stream(), rest.stream()).toList();
        int[] channels = read.columns().stream().mapToInt(joined::indexOf).toArray();
        try (ConnectorPageSource live = read.withColumns(rest).unfiltered(this).open()) {
            return Optional.of(MatchFetcher.source(LiveRows.join(matches, live).stream()
                    .map(page -> page.getColumns(channels))
                    .toList()));
        }
    }
}
