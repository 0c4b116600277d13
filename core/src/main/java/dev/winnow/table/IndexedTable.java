package dev.winnow.table;

import static java.util.Objects.requireNonNull;

import dev.winnow.Advice;
import dev.winnow.AdviceOptions;
import dev.winnow.BuildOptions;
import dev.winnow.BuildReport;
import dev.winnow.ColumnChoice;
import dev.winnow.IndexEstimate;
import dev.winnow.IndexSpec;
import dev.winnow.Inspection;
import dev.winnow.Plan;
import dev.winnow.Predicate;
import dev.winnow.RewriteOptions;
import dev.winnow.Table;
import dev.winnow.TableOptions;
import dev.winnow.TableStatus;
import dev.winnow.Usage;
import dev.winnow.UsageException;
import dev.winnow.WinnowException;
import dev.winnow.advice.Advisor;
import dev.winnow.advice.ColumnChooser;
import dev.winnow.advice.Ledger;
import dev.winnow.advice.SizeEstimator;
import dev.winnow.build.Definitions;
import dev.winnow.build.Housekeeping;
import dev.winnow.build.Job;
import dev.winnow.build.Statuses;
import dev.winnow.build.Upkeep;
import dev.winnow.build.Verifier;
import dev.winnow.index.IndexStore;
import dev.winnow.inspect.Inspector;
import dev.winnow.log.QueryLog;
import dev.winnow.manifest.DataFiles;
import dev.winnow.manifest.DistinctWarnings;
import dev.winnow.manifest.IndexFiles;
import dev.winnow.manifest.IndexView;
import dev.winnow.manifest.Manifest;
import dev.winnow.plan.PartitionFilter;
import dev.winnow.rewrite.Rewriter;
import dev.winnow.storage.SharedCache;
import dev.winnow.storage.Storage;
import dev.winnow.work.Latency;
import dev.winnow.work.Network;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Data files in one storage, and their index in another. */
public final class IndexedTable implements Table {
    private final DataFiles data;
    private final IndexStore store;
    private final @Nullable Ownership ownership;
    private final TableOptions options;
    private final @Nullable QueryLog log;
    private final Consumer<String> warnings;
    private volatile @Nullable TableSnapshot latest;

    private record Listings(IndexFiles index, List<Storage.Entry> data) {}

    public IndexedTable(DataFiles data, Storage index, TableOptions options) {
        this(data, index, null, options);
    }

    /** The ownership is null if the index directory can be no other table's. */
    IndexedTable(DataFiles data, Storage index, @Nullable Ownership ownership, TableOptions options) {
        this.data = data;
        this.ownership = ownership;
        this.store = new IndexStore(
                index,
                ownership == null ? "" : ownership.name(),
                options.cache()
                        .map(uri -> SharedCache.open(uri, options.warnings()))
                        .orElse(null));
        this.options = options;
        warnings = new DistinctWarnings(options.warnings());
        log = options.queryLog()
                .map(directory -> new QueryLog(directory, data.location()))
                .orElse(null);
    }

    @Override
    public TableSnapshot snapshot() {
        return snapshot(list(directory -> true));
    }

    private TableSnapshot snapshot(Listings listings) {
        IndexFiles index = listings.index;
        List<Storage.Entry> listing = listings.data;
        TableSnapshot earlier = latest;
        boolean sameData = earlier != null && earlier.manifest().stillDescribes(listing);
        if (earlier != null && sameData && earlier.index().files().equals(index.files())) {
            return earlier;
        }
        Manifest manifest = earlier != null && sameData
                ? earlier.manifest()
                : new Manifest(data, listing, index.use(view -> view.zoneMaps(listing)));
        TableSnapshot snapshot = new TableSnapshot(manifest, index, options, log);
        latest = snapshot;
        return snapshot;
    }

    @Override
    public Plan plan(Predicate predicate) {
        if (data.storage().latency() == Latency.LOW) {
            return snapshot().plan(predicate);
        }
        PartitionFilter partitions = new PartitionFilter(predicate, options.timeZone());
        Listings listings = list(partitions::needs);
        if (partitions.ruledOut().isEmpty()) {
            return snapshot(listings).plan(predicate);
        }
        if (partitions.dependsOnTypes(
                listings.data.stream().map(entry -> entry.identity().directory()))) {
            return snapshot().plan(predicate);
        }
        Manifest part = new Manifest(
                data, listings.data, listings.index.use(view -> view.zoneMaps(listings.data)), partitions.ruledOut());
        return PartialPlan.of(new TableSnapshot(part, listings.index, options, log), this::snapshot, predicate);
    }

    private Listings list(java.util.function.Predicate<String> neededDirectories) {
        if (data.storage().latency() == Latency.LOW) {
            return new Listings(listIndex(warnings), data.list(neededDirectories));
        }
        // If the data is out of reach too, that is the one thing to say.
        List<String> heldBack = new CopyOnWriteArrayList<>();
        AtomicReference<Consumer<String>> listener = new AtomicReference<>(heldBack::add);
        FutureTask<IndexFiles> index = Network.start(
                () -> listIndex(warning -> requireNonNull(listener.get()).accept(warning)));
        List<Storage.Entry> files = data.list(neededDirectories);
        Listings listings = new Listings(Network.joinUnchecked(index), files);
        listener.set(warnings);
        heldBack.forEach(warnings);
        return listings;
    }

    private IndexFiles listIndex(Consumer<String> listener) {
        return options.usesIndex() ? IndexFiles.all(store, listener) : IndexFiles.none(store);
    }

    @Override
    public BuildReport createIndex(List<IndexSpec> indexes, BuildOptions build) {
        checkOwner(true);
        return upkeep(build).create(indexes);
    }

    @Override
    public List<ColumnChoice> chooseColumns(BuildOptions build) {
        return new ColumnChooser(snapshot().manifest(), job(build)).choose();
    }

    @Override
    public List<IndexEstimate> estimate(List<IndexSpec> indexes, BuildOptions build) {
        Manifest manifest = snapshot().manifest();
        return Definitions.of(indexes, manifest.requireSchema(), List.of()).stream()
                .map(definition -> new SizeEstimator(manifest, job(build)).estimate(definition))
                .toList();
    }

    @Override
    public Advice advise(AdviceOptions advice, BuildOptions build) {
        TableSnapshot snapshot = snapshot();
        return new Advisor(snapshot.manifest(), snapshot.index(), store, options.timeZone(), job(build))
                .advise(history(), advice);
    }

    @Override
    public Usage usage() {
        TableSnapshot snapshot = snapshot();
        return Ledger.of(history(), snapshot.manifest(), snapshot.index().use(IndexView::definitions));
    }

    private QueryLog.History history() {
        return log == null ? QueryLog.History.NONE : log.read();
    }

    @Override
    public BuildReport refresh(BuildOptions build) {
        checkOwner(false);
        return upkeep(build).refresh();
    }

    @Override
    public void watch(Duration pause, BuildOptions build, Consumer<BuildReport> afterRound) {
        try {
            afterRound.accept(refresh(build));
            while (true) {
                job(build).pause(pause);
                refreshOrWarn(build).ifPresent(afterRound);
            }
        } catch (CancellationException e) {
            // Cancelling is the one way in which watching ends well.
        }
    }

    /** Another program's overwrite may remove the whole directory for a while, which must not end a watch. */
    private Optional<BuildReport> refreshOrWarn(BuildOptions build) {
        try {
            return Optional.of(refresh(build));
        } catch (WinnowException e) {
            warnings.accept(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    @Override
    public BuildReport rebuild(List<String> names, OptionalDouble fpp, BuildOptions build) {
        // Refuses the same rates as creating an index does.
        fpp.ifPresent(IndexSpec.on("")::withFpp);
        checkOwner(false);
        BuildReport report = upkeep(build).rebuild(names, fpp);
        latest = null; // Its schemas came from the zone maps that the rebuild has replaced.
        return report;
    }

    @Override
    public List<String> drop(List<String> names) {
        checkOwner(false);
        return new Housekeeping(store).drop(names);
    }

    @Override
    public List<String> dropAll() {
        checkOwner(false);
        return new Housekeeping(store).dropAll();
    }

    @Override
    public TableStatus status() {
        TableSnapshot snapshot = snapshot();
        return snapshot.index().use(view -> Statuses.ofTable(snapshot.manifest(), view));
    }

    @Override
    public List<String> verify(boolean deep, BuildOptions build) {
        return new Verifier(data, store, job(build)).verify(deep);
    }

    @Override
    public Inspection inspect(List<Predicate> probes) {
        return Inspector.inspect(snapshot().manifest(), probes, options.timeZone());
    }

    @Override
    public BuildReport rewrite(String target, RewriteOptions rewrite, BuildOptions build) {
        TableSnapshot source = snapshot();
        Rewriter rewriter =
                new Rewriter(source.manifest(), source.index().use(IndexView::definitions), rewrite, options, build);
        TableRoot root = TableRoot.of(target, options);
        if (root instanceof LocalRoot local) {
            return rewriter.write(local.path());
        }
        if (root.isFile()) {
            throw new UsageException(root + " is a file. Name a new directory.");
        }
        return rewriter.upload(root.storage());
    }

    private void checkOwner(boolean creating) {
        if (ownership != null) {
            ownership.check(data, store, creating);
        }
    }

    private Upkeep upkeep(BuildOptions build) {
        return new Upkeep(data, store, job(build), warnings).loggedIn(log);
    }

    private Job job(BuildOptions build) {
        return new Job(build, options.timeZone());
    }
}
