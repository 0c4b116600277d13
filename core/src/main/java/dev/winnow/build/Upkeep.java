package dev.winnow.build;

import dev.winnow.BuildReport;
import dev.winnow.IndexSpec;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.index.Definition;
import dev.winnow.index.FileNames;
import dev.winnow.index.IndexFile;
import dev.winnow.index.IndexStore;
import dev.winnow.index.SavedSnapshot;
import dev.winnow.index.UnusableIndexException;
import dev.winnow.index.ZoneMapSegment;
import dev.winnow.log.ColumnWidths;
import dev.winnow.log.Entry;
import dev.winnow.log.QueryLog;
import dev.winnow.manifest.Coverage;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.manifest.TableFile;
import dev.winnow.predicate.Reference;
import dev.winnow.spi.source.SourceSnapshot;
import dev.winnow.spi.storage.FileIdentity;
import dev.winnow.spi.storage.Storage;
import dev.winnow.spi.work.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of index, refresh or rebuild. All three repair, list, cover what is not covered, and then compact. */
public final class Upkeep {
    private final DataFiles data;
    private final IndexStore store;
    private final Job job;
    private final Consumer<String> warnings;
    private final Housekeeping housekeeping;
    private @Nullable Cluster cluster;
    private @Nullable QueryLog log;

    private enum Kind {
        CREATE,
        REFRESH,
        REBUILD
    }

    @FunctionalInterface
    private interface Work {
        BuildReport run(Round round) throws IOException;
    }

    public Upkeep(DataFiles data, IndexStore store, Job job, Consumer<String> warnings) {
        this.data = data;
        this.store = store;
        this.job = job;
        this.warnings = warnings;
        housekeeping = new Housekeeping(store);
    }

    /** Has a cluster read the keys and write the segments. This process then reads only listings and footers. */
    public Upkeep on(@Nullable Cluster others) {
        cluster = others;
        return this;
    }

    public Upkeep loggedIn(@Nullable QueryLog queryLog) {
        log = queryLog;
        return this;
    }

    public BuildReport create(List<IndexSpec> specs) {
        if (specs.isEmpty()) {
            throw new UsageException("There is nothing to index. Name a column.");
        }
        return run(Kind.CREATE, round -> {
            List<Definition> existing = round.definitions;
            List<Definition> wanted = Definitions.of(specs, round.manifest.requireSchema(), existing);
            List<Definition> created = wanted.stream()
                    .filter(index ->
                            existing.stream().noneMatch(old -> old.keys().equals(index.keys())))
                    .toList();
            try {
                round.define(wanted);
                return round.build(
                        wanted,
                        index -> existing.stream()
                                .anyMatch(old -> old.keys().equals(index.keys())
                                        && !(old.fpp().equals(index.fpp())
                                                && old.seeksIn(data.storage()) == index.seeksIn(data.storage()))));
            } catch (WinnowException | IOException e) {
                try {
                    housekeeping.remove(created);
                } catch (IOException alsoFailed) {
                    e.addSuppressed(alsoFailed);
                }
                throw e;
            }
        });
    }

    public BuildReport refresh() {
        return run(Kind.REFRESH, round -> {
            round.define(round.requireDefinitions());
            return round.build(round.definitions, index -> false);
        });
    }

    public BuildReport rebuild(List<String> names, OptionalDouble fpp) {
        return run(Kind.REBUILD, round -> {
            List<Definition> wanted = Definitions.named(names, round.requireDefinitions()).stream()
                    .map(index -> fpp.isPresent() ? index.withFpp(fpp) : index)
                    .toList();
            round.define(wanted);
            return round.build(wanted, index -> true);
        });
    }

    private BuildReport run(Kind kind, Work work) {
        try {
            return work.run(new Round(kind));
        } catch (IOException e) {
            throw housekeeping.cannotWrite(e);
        } catch (UnusableIndexException e) {
            throw new WinnowException(String.valueOf(e.getMessage()), e);
        }
    }

    private final class Round {
        final Kind kind;
        final int repaired;
        final IndexFiles before;
        final List<Definition> definitions;
        final Map<FileIdentity, ZoneMapSegment.Entry> mapped;
        final Manifest manifest;
        final SegmentOutput output;
        final Runner runner;
        final List<TableFile> scope = new ArrayList<>();

        /** The index is listed before the data, so that none of its segments is about a file newer than the listing. */
        final Set<String> known;

        Round(Kind kind) throws IOException {
            this.kind = kind;
            repaired = housekeeping.repair(job, cluster == null, warnings);
            before = IndexFiles.all(store, warnings);
            known = before.files().stream().map(IndexStore.Stored::name).collect(Collectors.toSet());
            definitions = before.use(IndexView::definitions);
            SourceSnapshot snapshot = data.freshSnapshot();
            // Older snapshots' files are not indexed, but what is known of them must not count as dead.

            List<Storage.Entry> listing = new ArrayList<>(snapshot.files());
            List<Storage.Entry> older = snapshot.retainedFiles(before.use(view -> view.unlisted(snapshot.files())));
            Set<FileIdentity> retained = older.isEmpty()
                    ? Set.of()
                    : before.use(view -> view.zoneMaps(older)).keySet();
            older.stream().filter(file -> retained.contains(file.identity())).forEach(listing::add);
            // A rebuild believes nothing that is recorded, so that it mends whatever may be wrong with that.
            mapped = new HashMap<>(kind == Kind.REBUILD ? Map.of() : before.use(view -> view.zoneMaps(listing)));
            mapped.values().removeIf(entry -> !entry.segment().isCurrent());
            // A file could change unseen within the clock tick in which it was last written, so that is waited out.
            job.pause(Duration.ofNanos(listing.stream()
                    .map(Storage.Entry::identity)
                    .filter(file -> !mapped.containsKey(file))
                    .mapToLong(FileIdentity::nanosUntilSettled)
                    .max()
                    .orElse(0)));
            manifest = new Manifest(data, snapshot, listing, mapped);
            output = new SegmentOutput(
                    store.readableBy(manifest.readersIn(store.storage(), this::zoneMapFile)), job, kind == Kind.CREATE);
            runner = cluster == null ? new LocalRunner(manifest, output) : new ClusterRunner(cluster, manifest, output);
            for (TableFile file : job.scope(manifest)) {
                if (retained.contains(file.identity())) {
                    continue;
                }

                if (file.failure() == null) {
                    scope.add(file);
                } else {
                    output.skip(file, file.failure());
                }
            }
        }

        List<Definition> requireDefinitions() {
            if (definitions.isEmpty()) {
                throw new WinnowException(before.problems().stream().findFirst().orElse(housekeeping.noIndex(data)));
            }
            return definitions;
        }

        private Optional<Storage.Entry> zoneMapFile(FileIdentity file) {
            return Optional.ofNullable(mapped.get(file))
                    .map(entry -> entry.segment().file().entry());
        }

        void define(List<Definition> wanted) throws IOException {
            boolean moved = !store.table().isEmpty() && !store.table().equals(before.use(IndexView::owner));
            for (Definition index : definitions) {
                if (moved && wanted.stream().noneMatch(other -> other.keys().equals(index.keys()))) {
                    output.store.define(index);
                }
            }
            for (Definition index : wanted) {
                // A rebuild also gives the definition back to those who may read the data again.
                if (moved || kind == Kind.REBUILD || !definitions.contains(index)) {
                    output.store.define(index);
                }
            }
        }

        BuildReport build(List<Definition> indexes, Predicate<Definition> anew) throws IOException {
            Compactor compactor = new Compactor(manifest, output, runner);
            for (Definition index : indexes) {
                long rows = cover(index, anew.test(index));
                compactor.compactKeys(now().use(view -> view.coverage(index, manifest)));
                if (log != null && rows > 0) {
                    log.add(() -> logEntry(index, rows));
                }
            }
            mapZones(indexes);
            // Compacting has side effects and cannot start over, so the zone maps that fail to open are left out first.
            compactor.compactZoneMaps(now().use(view -> {
                view.zoneMaps(manifest);
                return view;
            }));
            housekeeping.narrowTo(output.store.storage());
            SavedSnapshot.replace(output.store.storage(), manifest.snapshot().saved());
            List<TableFile> read = output.filesRead(manifest.files());
            IndexFiles after = IndexFiles.all(store, warnings);
            return new BuildReport(
                    read.size(),
                    read.stream().mapToLong(TableFile::rowCount).sum(),
                    repaired + compactor.removed(),
                    output.skipped(),
                    after.use(view -> indexes.stream()
                            .map(index -> Statuses.ofIndex(view.coverage(index, manifest), manifest))
                            .toList()));
        }

        /** Comes after the keys, since reading those measures the indexed columns. */
        private void mapZones(List<Definition> indexes) throws IOException {
            List<List<String>> columns = indexes.stream()
                    .flatMap(index -> index.keys().columns().stream())
                    .distinct()
                    .toList();
            // The points serve every index, and so stay for as long as one of them asks for them.
            boolean seekPoints = Stream.concat(
                            indexes.stream(),
                            definitions.stream()
                                    .filter(other -> indexes.stream()
                                            .noneMatch(index -> index.keys().equals(other.keys()))))
                    .anyMatch(index -> index.seeksIn(data.storage()));
            List<TableFile> due = scope.stream()
                    .filter(file -> !output.hasSkipped(file) && !isMapped(file, columns, seekPoints))
                    .toList();
            if (!due.isEmpty()) {
                keepMeasurements(due, columns);
                output.earlierSeekPoints = this::earlierSeekPoints;
                runner.mapZones(due, columns, seekPoints);
            }
        }

        private List<byte[]> earlierSeekPoints(TableFile file) {
            ZoneMapSegment.Entry entry = mapped.get(file.identity());
            if (entry == null) {
                return List.of();
            }
            try (IndexFile.Reader reader = entry.segment().file().reader(new LongAdder())) {
                return entry.seekPoints(reader);
            } catch (UnusableIndexException lost) {
                return List.of();
            }
        }

        private boolean isMapped(TableFile file, List<List<String>> columns, boolean seekPoints) {
            ZoneMapSegment.Entry entry = mapped.get(file.identity());
            return entry != null
                    && (file.rowCount() == 0
                            || (entry.hasSeekPoints() == seekPoints
                                    && ZoneMapBuilder.leavesOf(columns, file).stream()
                                            .allMatch(leaf -> entry.checks().hasMeasured(leaf.target()))
                                    // A column that was renamed is measured by its id, and has another name here.
                                    && output.measurementsOf(file.identity()).stream()
                                            .allMatch(taken ->
                                                    entry.checks().measured().contains(taken.leaf()))));
        }

        /** Carries over what earlier builds have measured of other columns. */
        private void keepMeasurements(List<TableFile> files, List<List<String>> columns) {
            for (TableFile file : files) {
                List<Measurement> earlier = before.use(view -> {
                    ZoneMapSegment.Entry entry = view.zoneMaps(manifest).get(file.identity());
                    if (entry == null || !entry.hasCurrentBounds(file.schema())) {
                        return new ArrayList<>();
                    }
                    try (IndexFile.Reader reader = entry.segment().file().reader(new LongAdder())) {
                        return FileMeasurements.recordedIn(entry, reader);
                    }
                });
                if (kind == Kind.REBUILD) {
                    for (Reference leaf : ZoneMapBuilder.leavesOf(columns, file)) {
                        earlier.removeIf(measurement ->
                                measurement.leaf() == leaf.target().ordinal());
                    }
                }
                output.measured(file.identity(), earlier);
            }
        }

        /** Returns the number of rows that it read. */
        private long cover(Definition index, boolean anew) throws IOException {
            Coverage coverage = before.use(view -> view.coverage(index, manifest));
            List<TableFile.Slice> slices = new ArrayList<>();
            for (TableFile file : scope) {
                slices.addAll(file.slices(anew ? file.allRows() : coverage.due(file)));
            }
            if (!slices.isEmpty()) {
                runner.indexKeys(index, SegmentSizing.of(index, manifest).zonedFor(index, manifest, slices), slices);
            }
            return TableFile.Slice.rowCount(slices);
        }

        /** The bytes read come from footers, since a cluster may have done the reading. */
        private Entry logEntry(Definition index, long rows) {
            String id = index.keys().id();
            long written = now().files().stream()
                    .filter(file -> output.hasWritten(file.name())
                            && FileNames.indexOf(file.name()).equals(id))
                    .mapToLong(IndexStore.Stored::size)
                    .sum();
            long read =
                    Math.round(rows * new ColumnWidths(manifest).of(index.keys().columns()));
            return new Entry.Build(System.currentTimeMillis(), id, rows, read, written);
        }

        /** Leaves out what others have written since, whose files this round's manifest would take for dead. */
        private IndexFiles now() {
            return new IndexFiles(store, name -> known.contains(name) || output.hasWritten(name), warnings);
        }
    }
}
