package dev.winnow.plan;

import dev.winnow.data.Bounds;
import dev.winnow.format.DataFile;
import dev.winnow.format.ProbeValues;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Condition;
import dev.winnow.predicate.ValueSet;
import dev.winnow.spi.data.Field;
import dev.winnow.spi.data.RowRanges;
import dev.winnow.spi.source.Trust;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Source;
import dev.winnow.spi.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that may match a condition, by partitions, zone maps and the Bloom indexes. The last stage, each file's own
 * statistics, waits until that file is opened. Immutable.
 */
public final class ReadPlan {
    private static final RowRanges ANY_ROW = RowRanges.of(0, 1);

    /** The zone maps of more files are fetched after the probes, and only where those and the partitions leave a file. */
    private static final int FEW_FILES = 50_000;

    private static final int SHARED_SHAPES = 4096;

    private final Manifest manifest;
    private final IndexFiles index;
    private final Condition condition;
    private final LongAdder meter = new LongAdder();
    private final Trust trust;
    private final Map<FileIdentity, ZoneMapSegment.Entry> zoneMapsByFile;
    private final Probes probes;
    private final boolean narrowedByIndex;
    private final List<FileRows> files;
    private final Map<ValueSet, Optional<ProbeValues>> probeValues = new ConcurrentHashMap<>();

    /** Some rows of a file. A file that cannot be read has none, and fails whoever opens it. */
    public record FileRows(TableFile file, RowRanges rows) {
        /** Every file, whole. */
        public static List<FileRows> allOf(Manifest manifest) {
            List<FileRows> files = new ArrayList<>();
            for (TableFile file : manifest.files()) {
                files.add(new FileRows(file, file.allRows()));
            }
            return files;
        }

        /** The rows' share of the file's bytes, for all columns. */
        public long bytes() {
            long size = file.identity().size();
            return rows.rowCount() == file.rowCount()
                    ? size
                    : Math.round((double) size * rows.rowCount() / file.rowCount());
        }
    }

    private ReadPlan(
            Manifest manifest, IndexFiles index, IndexView view, Condition condition, Prober prober, Trust trust) {
        this.manifest = manifest;
        this.index = index;
        this.condition = condition;
        this.trust = trust;
        zoneMapsByFile = view.zoneMaps(manifest);
        // Probing comes first, so that a lookup does nothing for the files that it does not hit.
        Storage store = index.store().storage();
        Runnable awaitZoneMaps = store.warmUp(() -> isSmall(view)
                && prefetch(view.zoneMapSegments().stream().flatMap(segment -> segment.representatives().stream())));
        probes = new Probes(condition, manifest, view, prober, meter, store);
        awaitZoneMaps.run();
        BitSet candidates = probes.files(condition);
        narrowedByIndex = probes.narrows(condition);
        candidates.or(manifest.unreadable());
        store.warmUp(() -> !isSmall(view) && prefetch(entriesOf(candidates))).run();

        try (ZoneMapEvidence zoneMaps = new ZoneMapEvidence(zoneMapsByFile, trust, meter)) {
            files = prune(manifest, condition, candidates, new Pruner(probes, zoneMaps));
        }
    }

    private static boolean isSmall(IndexView view) {
        return view.zoneMapSegments().stream()
                        .mapToLong(segment -> segment.entries().size())
                        .sum()
                <= FEW_FILES;
    }

    private Stream<ZoneMapSegment.Entry> entriesOf(BitSet candidates) {
        return prune(manifest, condition, candidates, Pruner.BY_PARTITIONS).stream()
                .map(planned -> zoneMapsByFile.get(planned.file.identity()))
                .filter(Objects::nonNull);
    }

    private boolean prefetch(Stream<ZoneMapSegment.Entry> entries) throws IOException {
        List<List<ZoneMapSegment.Entry>> bySegment =
                List.copyOf(entries.collect(Collectors.groupingBy(ZoneMapSegment.Entry::segment))
                        .values());
        index.store().storage().map(bySegment, some -> {
            some.get(0).segment().prefetch(some, this::testedFields, meter);
            return true;
        });
        return true;
    }

    private List<Field> testedFields(Field schema) {
        // The zone maps may also know files that have left the table.
        return condition.predicates().stream()
                .filter(predicate -> predicate.table().fileSchemas().contains(schema))
                .map(test -> test.in(schema).boundedField())
                .filter(Objects::nonNull)
                .toList();
    }

    public static ReadPlan of(Manifest manifest, IndexFiles index, Condition condition) {
        return of(manifest, index, condition, Prober.HERE, Trust.WRITERS);
    }

    public static ReadPlan of(Manifest manifest, IndexFiles index, Condition condition, Prober prober, Trust trust) {
        return index.use(view -> new ReadPlan(manifest, index, view, condition, prober, trust));
    }

    /** What partition folders alone leave. */
    public static List<FileRows> byPartitions(Manifest manifest, Condition condition) {
        return prune(manifest, condition, allFiles(manifest), Pruner.BY_PARTITIONS);
    }

    /** What partition folders and zone maps leave. */
    List<FileRows> byZoneMaps() {
        return index.use(view -> {
            try (ZoneMapEvidence zoneMaps = new ZoneMapEvidence(view.zoneMaps(manifest), trust, meter)) {
                return prune(manifest, condition, allFiles(manifest), new Pruner(null, zoneMaps));
            }
        });
    }

    private static BitSet allFiles(Manifest manifest) {
        BitSet all = new BitSet();
        all.set(0, manifest.files().size());
        return all;
    }

    private static List<FileRows> prune(Manifest manifest, Condition condition, BitSet candidates, Pruner pruner) {
        List<FileRows> kept = new ArrayList<>();
        Map<RowRanges, RowRanges> shapes = new HashMap<>();
        LogEvidence log = manifest.snapshot().schema().isPresent() ? new LogEvidence(manifest.snapshot()) : null;
        try {
            for (int number = candidates.nextSetBit(0); number >= 0; number = candidates.nextSetBit(number + 1)) {
                TableFile file = manifest.files().get(number);
                if (log != null && !log.mayMatch(condition, file.identity())) {
                    continue;
                }
                if (file.failure() == null) {
                    RowRanges rows = pruner.narrow(condition, file, file.allRows());
                    if (!rows.isEmpty()) {
                        // Very many files are mostly small, so many of them can share one object for their rows.
                        if (shapes.size() < SHARED_SHAPES) {
                            shapes.putIfAbsent(rows, rows);
                        }
                        kept.add(new FileRows(file, shapes.getOrDefault(rows, rows)));
                    }
                } else if (!Pruner.BY_PARTITIONS
                        .narrow(condition, file, ANY_ROW)
                        .isEmpty()) {
                    kept.add(new FileRows(file, RowRanges.NONE));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return kept;
    }

    public Manifest manifest() {
        return manifest;
    }

    public Condition condition() {
        return condition;
    }

    /** In the manifest's order. */
    public List<FileRows> files() {
        return files;
    }

    /** Opens a planned file for reading these rows, with what the index has recorded of it. */
    public DataFiles.Open open(TableFile file, RowRanges rows, LongAdder dataMeter) {
        return manifest.data().open(file, new RecordedLayout(index, manifest, file, rows, meter), dataMeter);
    }

    /** What another process needs to open it likewise; null if the index has recorded nothing of it. */
    public @Nullable PortableLayout layout(TableFile file, RowRanges rows) {
        return new RecordedLayout(index, manifest, file, rows, meter).portable();
    }

    /** Whether an index chose the planned rows of this file, so that they very likely hold a match. */
    public boolean expectsMatchIn(TableFile file) {
        return narrowedByIndex
                && probes.attempts().stream()
                        .map(Probes.Attempt::hits)
                        .anyMatch(hits -> hits != null && hits.isExactFor(file));
    }

    /** The last stages, for one slice of a planned file: its statistics, its own filters, and its deleted rows. */
    public RowRanges byFile(TableFile.Slice slice, Source source, DataFile footer, boolean withFilters)
            throws IOException {

        RowRanges rows = byOwnMetadata(slice, source, footer, withFilters);
        return rows.isEmpty()
                ? rows
                : rows.minus(manifest.snapshot().deleted(slice.file().identity(), rows));
    }

    private RowRanges byOwnMetadata(TableFile.Slice slice, Source source, DataFile footer, boolean withFilters)
            throws IOException {

        if (!trustsStatistics(slice.file())) {

            return slice.rows();
        }
        FileEvidence statistics = new FileEvidence(source, footer, slice.group(), probes);
        RowRanges rows = new Pruner(probes, statistics).narrow(condition, slice.file(), slice.rows());
        // A second pass, so that no filter is read for rows that another column's statistics rule out.
        return withFilters
                ? new Pruner(probes, new FilterEvidence(statistics, probeValues)).narrow(condition, slice.file(), rows)
                : rows;
    }

    /** The bounds of a field in each row group of some files, from the zone maps or else from their footers. */
    public Map<FileIdentity, List<Bounds>> groupBounds(List<Map.Entry<TableFile, Field>> leaves) {
        Map<FileIdentity, List<Bounds>> known = index.use(view -> {
            Map<FileIdentity, List<Bounds>> mapped = new HashMap<>();
            try (ZoneMapEvidence zoneMaps = new ZoneMapEvidence(view.zoneMaps(manifest), trust, meter)) {
                leaves.forEach(
                        each -> mapped.put(each.getKey().identity(), zoneMaps.bounds(each.getKey(), each.getValue())));
            }
            return mapped;
        });
        List<Map.Entry<TableFile, Field>> unmapped = leaves.stream()
                .filter(each ->
                        known.getOrDefault(each.getKey().identity(), List.of()).isEmpty())
                .toList();
        try {
            List<List<Bounds>> claimed =
                    manifest.data().storage().map(unmapped, each -> claimedBounds(each.getKey(), each.getValue()));
            for (int i = 0; i < unmapped.size(); i++) {
                known.put(unmapped.get(i).getKey().identity(), claimed.get(i));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return known;
    }

    private List<Bounds> claimedBounds(TableFile file, Field leaf) {
        return trustsStatistics(file)
                ? manifest.data().read(file, (source, footer) -> file.claimedBounds(footer, leaf))
                : Collections.nCopies(file.groupCount(), Bounds.UNKNOWN);
    }

    private boolean trustsStatistics(TableFile file) {
        ZoneMapSegment.Entry mapped = zoneMapsByFile.get(file.identity());
        return trust != Trust.CHECKED_ONLY
                && (mapped == null || !mapped.checks().statisticsWrong());
    }

    /** What all stages leave. Opens the planned files, but reads no data pages. */
    public List<FileRows> byAllStages() {
        return byFiles(true, new LongAdder());
    }

    List<FileRows> byFiles(boolean withFilters, LongAdder filterBytes) {
        try {
            List<FileRows> kept = new ArrayList<>(
                    manifest.data().storage().map(files, file -> byFile(file, withFilters, filterBytes)));
            kept.removeIf(file -> file.rows.isEmpty());
            return kept;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The last stages for one planned file.
     *
     * @param filterBytes gains what was read to rule whole slices out. What the others need is part of reading their rows
     */
    public FileRows byFile(FileRows planned, boolean withFilters, LongAdder filterBytes) {
        try (DataFiles.Open open = open(planned.file, planned.rows, new LongAdder())) {
            return open.read((source, footer) -> {
                RowRanges.Builder kept = new RowRanges.Builder();
                for (TableFile.Slice slice : planned.file.slices(planned.rows)) {
                    long before = open.bytesRead();
                    RowRanges rows = byFile(slice, source, footer, withFilters);
                    filterBytes.add(rows.isEmpty() ? open.bytesRead() - before : 0);
                    kept.addAll(rows);
                }
                return new FileRows(planned.file, kept.build());
            });
        }
    }

    /** Whether a Bloom index answered for some part of the condition. */
    public boolean wasProbed() {
        return probes.attempts().stream().anyMatch(attempt -> attempt.hits() != null);
    }

    IndexFiles index() {
        return index;
    }

    Probes probes() {
        return probes;
    }

    long indexBytesRead() {
        return index.bytesRead() + meter.sum();
    }
}
