package dev.winnow.trino.scan;

import dev.winnow.spi.FilePlan;
import dev.winnow.spi.ScanLog;
import dev.winnow.spi.ScanPlan;
import dev.winnow.spi.TableIndex;
import dev.winnow.spi.source.FileListSource;
import dev.winnow.spi.storage.Storage;
import dev.winnow.trino.filter.Filter;
import dev.winnow.trino.filter.Reader;
import dev.winnow.trino.filter.SplitFormat;
import dev.winnow.trino.storage.TrinoStorages;
import io.airlift.log.Logger;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides for each split of one scan whether it is dropped, narrowed or read as it is. */
final class SplitPruner {
    private static final Logger LOG = Logger.get(SplitPruner.class);

    private final Dialect dialect;
    private final ConnectorScan scan;
    private final Filter ownFilter;
    private final TableIndex index;
    private final String location;
    private final Storage data;
    private final BiConsumer<ScanLog.Scan, ScanPlan> log;
    private final SplitMetrics metrics = new SplitMetrics();

    /** A split, and the path of its file under the table. */
    private record Candidate(int position, String path, FilePart part) {}

    SplitPruner(
            Dialect dialect,
            ConnectorScan scan,
            Filter filter,
            TableIndex index,
            String location,
            Storage data,
            BiConsumer<ScanLog.Scan, ScanPlan> log) {
        this.dialect = dialect;
        this.scan = scan;
        ownFilter = filter;
        this.index = index;
        this.location = location;
        this.data = data;
        this.log = log;
    }

    Filter filterWith(DynamicFilterSnapshot joinKeys) {
        return Filter.all(List.of(ownFilter, dialect.filter(joinKeys.currentPredicate())));
    }

    Metrics metrics() {
        return metrics.snapshot();
    }

    /** Keeps the order of the splits. */
    List<ConnectorSplit> prune(List<ConnectorSplit> splits, Filter filter) {
        long start = System.nanoTime();
        List<@Nullable ConnectorSplit> kept = new ArrayList<>(splits);
        try {
            byReader(splits, filter).forEach((reader, candidates) -> prune(kept, candidates, reader, filter));
        } catch (RuntimeException e) {
            LOG.warn(e, "Reading %s without its index", location);
        }
        metrics.countTime(System.nanoTime() - start);
        return kept.stream().filter(Objects::nonNull).toList();
    }

    /** Leaves out the splits that the index cannot speak for. */
    private Map<Reader, List<Candidate>> byReader(List<ConnectorSplit> splits, Filter filter) {
        Set<ColumnHandle> tested = filter.columns().collect(Collectors.toSet());
        Function<String, Optional<String>> paths = TrinoStorages.pathsUnder(location);
        Map<Reader, List<Candidate>> candidates = new HashMap<>();
        for (int i = 0; i < splits.size(); i++) {
            FilePart part = scan.part(splits.get(i));
            Optional<String> path = paths.apply(part.location());
            Optional<Reader> reader = scan.reader(splits.get(i), tested);
            if (path.isPresent() && reader.isPresent()) {
                candidates
                        .computeIfAbsent(reader.get(), _ -> new ArrayList<>())
                        .add(new Candidate(i, path.get(), part));
            } else if (part.isFirst(SplitFormat.PARQUET)) {
                metrics.countFile(null);
            }
        }
        return candidates;
    }

    private void prune(
            List<@Nullable ConnectorSplit> splits, List<Candidate> candidates, Reader reader, Filter filter) {
        Map<String, Long> sizes = HashMap.newHashMap(candidates.size());
        candidates.forEach(each -> sizes.put(each.path, each.part.fileSize()));
        Reader workers = dialect.nodesShareZone() ? reader : reader.inAnyZone();
        List<byte[]> packed = new ArrayList<>();
        ScanPlan plan = index.plan(
                new FileListSource(data, sizes),
                schema -> {
                    packed.add(NarrowedSplit.pack(ownFilter.predicate(workers, schema)));
                    return filter.predicate(workers, schema);
                },
                reader.trust(),
                null);
        metrics.countIndexBytes(plan.indexBytesRead());
        boolean selective = plan.isSelective();
        for (Candidate each : candidates) {
            FilePlan file = plan.file(each.path);
            if (each.part.isFirst(reader.format())) {
                metrics.countFile(file);
            }
            if (file != null) {
                ConnectorSplit split = Objects.requireNonNull(splits.get(each.position));
                splits.set(
                        each.position,
                        file.rows().isEmpty()
                                ? null
                                : NarrowedSplit.of(
                                        split,
                                        location,
                                        file,
                                        packed.get(file.predicate()),
                                        selective,
                                        !data.isLocalDisk()));
            }
        }
        long bytes = sizes.values().stream().mapToLong(Long::longValue).sum();
        log.accept(new ScanLog.Scan(sizes.size(), bytes, 0, List.of(), OptionalLong.empty()), plan);
    }
}
