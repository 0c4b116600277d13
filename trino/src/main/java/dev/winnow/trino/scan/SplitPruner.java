package dev.winnow.trino.scan;

import dev.winnow.spi.FilePlan;
import dev.winnow.spi.IndexDefinition;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.filter.HiveFormat;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveSplit;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides for each split of one scan whether it is dropped, narrowed or read as it is. */
final class SplitPruner {
    private static final Logger LOG = Logger.get(SplitPruner.class);

    private final TableIndex index;
    private final Storage data;
    private final String location;
    private final Function<String, Optional<String>> paths;
    private final boolean remote;
    private final HiveFormat tableFormat;
    private final Function<HiveFormat, Reader> readers;
    private final SplitMetrics metrics = new SplitMetrics();

    /** A split's file, by its path under the table, and the format as which it will be read. */
    private record Source(HiveFormat format, String path) {}

    SplitPruner(
            TableIndex index,
            Storage data,
            String location,
            TrinoStorages storages,
            HiveFormat tableFormat,
            Function<HiveFormat, Reader> readers) {
        this.index = index;
        this.data = data;
        this.location = location;
        this.paths = storages.pathsUnder(location);
        this.remote = !TrinoStorages.isLocal(Location.of(location));
        this.tableFormat = tableFormat;
        this.readers = readers;
    }

    boolean hasIndexOnAny(List<HiveColumnHandle> columns) {
        if (columns.isEmpty()) {
            return false;
        }
        Reader reader = readers.apply(tableFormat);
        List<IndexDefinition> indexes = index.definitions();
        for (HiveColumnHandle column : columns) {
            for (Field schema : index.fileSchemas()) {
                if (reader.find(schema, column.getBaseColumn())
                        .filter(found -> indexes.stream()
                                .anyMatch(each -> each.isOn(found.stored().name())))
                        .isPresent()) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<ConnectorSplit> prune(List<HiveSplit> splits, Filter filter) {
        long start = System.nanoTime();
        Set<Integer> tested =
                filter.columns().map(HiveColumnHandle::getBaseHiveColumnIndex).collect(Collectors.toSet());
        List<@Nullable Source> sources = new ArrayList<>(splits.size());
        Map<HiveFormat, Map<String, Long>> sizes = new EnumMap<>(HiveFormat.class);
        for (HiveSplit split : splits) {
            Source source = source(split, tested);
            sources.add(source);
            if (source != null) {
                sizes.computeIfAbsent(source.format, _ -> new HashMap<>())
                        .put(source.path, split.getEstimatedFileSize());
            }
        }
        Map<HiveFormat, ScanPlan> plans = new EnumMap<>(HiveFormat.class);
        sizes.forEach((format, files) -> plan(format, files, filter).ifPresent(plan -> plans.put(format, plan)));

        List<HiveFormat> selective = plans.keySet().stream()
                .filter(format -> Objects.requireNonNull(plans.get(format)).isSelective())
                .toList();
        List<ConnectorSplit> kept = new ArrayList<>();
        for (int i = 0; i < splits.size(); i++) {
            HiveSplit split = splits.get(i);
            Source source = sources.get(i);
            ScanPlan plan = source == null ? null : plans.get(source.format);
            FilePlan file = source == null || plan == null ? null : plan.file(source.path);
            if (split.getStart() == 0) {
                metrics.countFile(file);
            }
            if (source == null || file == null) {
                kept.add(split);
            } else if (!file.rows().isEmpty()) {
                kept.add(NarrowedSplit.of(split, location, file, selective.contains(source.format), remote));
            }
        }
        metrics.countTime(System.nanoTime() - start);
        return kept;
    }

    /** Null if the index cannot speak for the split. */
    private @Nullable Source source(HiveSplit split, Set<Integer> tested) {
        // A partition that declares another type has its values converted twice.
        boolean coerced = split.getHiveColumnCoercions().keySet().stream().anyMatch(tested::contains);
        if (coerced || split.getAcidInfo().isPresent()) {
            return null;
        }
        return HiveFormat.of(split.getSchema().serializationLibraryName())
                .flatMap(format -> paths.apply(split.getPath()).map(path -> new Source(format, path)))
                .orElse(null);
    }

    private Optional<ScanPlan> plan(HiveFormat format, Map<String, Long> sizes, Filter filter) {
        Reader reader = readers.apply(format);
        try {
            ScanPlan plan = index.plan(
                    new FileListSource(data, sizes), schema -> filter.predicate(reader, schema), reader.trust(), null);
            metrics.countIndexBytes(plan.indexBytesRead());
            return Optional.of(plan);
        } catch (RuntimeException e) {
            LOG.warn(e, "Reading %s without its index", location);
            return Optional.empty();
        }
    }

    /** The pruning of a scan with this filter. */
    ScanPruning by(Filter filter) {
        return new ScanPruning() {
            private Filter with(DynamicFilterSnapshot joinKeys) {
                return Filter.all(List.of(
                        filter, Filter.of(joinKeys.currentPredicate().transformKeys(HiveColumnHandle.class::cast))));
            }

            @Override
            public boolean hasFilter(DynamicFilterSnapshot joinKeys) {
                return !with(joinKeys).equals(Filter.TRUE);
            }

            @Override
            public List<ConnectorSplit> prune(List<ConnectorSplit> splits, DynamicFilterSnapshot joinKeys) {
                return SplitPruner.this.prune(
                        splits.stream().map(HiveSplit.class::cast).toList(), with(joinKeys));
            }

            @Override
            public Metrics metrics() {
                return metrics.snapshot();
            }
        };
    }
}
